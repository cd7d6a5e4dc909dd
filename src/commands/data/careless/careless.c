#include "commands/feature_sets.h"
#include "detail.h"
#include "session/space.h"

enum {
    FEWEST_ITEMS = 3,
    FEWEST_ROWS = 10,
};

static const char *const suffixes[] = {"longstring", "irv", "evenodd", "mahalanobis", "random"};

/* As they were given: whatever `use` says of scaling and of missing cells is for the analyses. */
static Status take_answers(Call *call, Features *items) {
    ColumnList columns;
    TRY(call_require_rows(call));
    TRY(call_has(call, "items") ? call_columns(call, "items", &columns)
                                : call_feature_columns(call, &columns));
    for (size_t item = 0; item < columns.count; item++) {
        TRY(column_require_numbers(columns.columns[item], call->error));
    }
    const Preparation preparation = {.missing = MISSING_KEEP,
                                     .scale = SCALE_NONE,
                                     .takes = TAKES_MISSING | TAKES_WEIGHTS,
                                     .weighting = call->state->choice.preparation.weighting};
    TRY(features_build(&columns, call_rows(call), preparation, call->arena, items, call->task));

    const Matrix *answers = &items->sample.matrix;
    if (answers->columns < FEWEST_ITEMS || answers->rows < FEWEST_ROWS) {
        return FAIL(call->error,
                    "careless needs at least %d items that vary and %d rows, but has %zu and %zu. "
                    "Name all of the questionnaire's items, in the order of asking.",
                    FEWEST_ITEMS, FEWEST_ROWS, answers->columns, answers->rows);
    }
    return STATUS_OK;
}

static Status take_key(Call *call, const ColumnList *items, FeatureSets *scales, CarelessKey *key) {
    *scales = (FeatureSets){0};
    TRY(call_has(call, "scales") ? feature_sets_take(call, "scales", items, scales) : STATUS_OK);
    *key = (CarelessKey){scales->labels, scales->count, scales->reversed};
    if (!call_has(call, "reverse")) {
        return STATUS_OK;
    }

    ColumnList listed;
    bool *reversed = ARENA_ARRAY(call->arena, bool, items->count);
    TRY(arena_check(call->arena, call->error));
    TRY(call_columns(call, "reverse", &listed));
    for (size_t index = 0; index < listed.count; index++) {
        size_t item = 0;
        while (item < items->count && items->columns[item] != listed.columns[index]) {
            item++;
        }
        if (item == items->count) {
            return FAIL(call->error,
                        "%s is to be reversed, but is not among the items that vary. Leave it out.",
                        listed.columns[index]->name);
        }
        reversed[item] = true;
    }
    key->reversed = reversed;
    return STATUS_OK;
}

static Status keep_result(Call *call, const Features *items, CarelessDetail *model) {
    const size_t rows = items->sample.matrix.rows;
    SCRATCH(scratch);
    double *flags = ARENA_ARRAY(scratch, double, rows);
    model->groups = ARENA_ARRAY(call->arena, int32_t, rows);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(call->arena, call->error));
    for (size_t row = 0; row < rows; row++) {
        const CarelessKind kind = model->careless.kinds[row];
        flags[row] = kind >= CARELESS_STRAIGHT;
        model->groups[row] = kind == CARELESS_AT_RANDOM ? 3 : kind == CARELESS_STRAIGHT ? 2 : 1;
        model->counts[kind]++;
    }

    /* The items are not the analyses' features, so the write-up must not describe them as such. */
    Result *result;
    TRY(call_begin_result(call, &(Space){items->sample, items->rows, items->names}, &result));
    for (size_t item = 0; item < items->columns.count; item++) {
        result_add_read(result, items->columns.columns[item]);
    }
    if (items->weighting.column != NULL) {
        result_add_read(result, items->weighting.column);
    }
    for (size_t index = 0; index < CARELESS_INDICES; index++) {
        result_add_column(result, suffixes[index], model->careless.indices.values + index,
                          CARELESS_INDICES);
    }
    result_add_column(result, "flag", flags, 1);
    RESULT_KEEP(result, CarelessDetail, model);
    result->plots = careless_plots;
    return STATUS_OK;
}

static Status run(Call *call) {
    Features *items = ARENA_NEW(call->arena, Features);
    CarelessDetail *model = ARENA_NEW(call->arena, CarelessDetail);
    TRY(arena_check(call->arena, call->error));
    FeatureSets scales;
    CarelessKey key;
    TRY(take_answers(call, items));
    TRY(take_key(call, &items->columns, &scales, &key));
    TRY(careless_screen(&items->sample, key, call_number(call, "prior"), call->arena,
                        &model->careless, call->task));
    TRY(keep_result(call, items, model));
    return careless_report(call, items, model, scales.names);
}

const Command command_careless = {
    .name = "careless",
    .menu = MENU_DATA,
    .question = QUESTION_SUBSET,
    .topic = {.heading = "Careless responding", .method = "screening", .flagged = "careless"},
    .summary = "Straight-liners and random answerers",
    .help = "Screens a questionnaire's items, as they were answered and in the order of asking. "
            "NAME.flag is 1 for a row with a long string of one answer, or whose answers are more "
            "probably random than attentive. The usual indices are NAME.longstring, NAME.irv, "
            "NAME.evenodd and NAME.mahalanobis. Skipped items are passed over, and nothing is "
            "removed.",
    .example = "open sample:bfi; filter row <= 300; careless A1:O5",
    .keys = "flagged, straight, random, excused, scales",
    .options =
        (const Option[]){
            {"prior", OPTION_NUMBER, "The chance of a random row beforehand; higher flags more",
             "0.1", .least = 0.01, .most = 0.5, .step = 0.05},
            {"items", OPTION_COLUMNS, "The items; by default the features", .positional = true},
            {"scales", OPTION_TEXTS,
             "For even-odd: sets of items or scales, such as A1:A5,C1:C5, if not those found"},
            {"reverse", OPTION_COLUMNS, "For even-odd: the reversed items, if not those found"},
            OPTION_AS,
            {0},
        },
    .takes = TAKES_MISSING | TAKES_WEIGHTS,
    .run = run,
};
