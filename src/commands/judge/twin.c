#include "learn/judge/twin.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "learn/judge/draw.h"
#include "session/space.h"
#include "shell/call.h"
#include "table/features/indicators.h"
#include "table/reshape.h"

#include <string.h>

enum {
    SWITCH_OFF = 1,
    FEWEST_ROWS = 3,
};

static Status find_features(Call *call, const Features **features) {
    ColumnList chosen;
    TRY(call_present_columns(call, &chosen));
    Preparation preparation = call->state->choice.preparation;
    preparation.takes = TAKES_NOMINAL;

    for (size_t index = 0; index < chosen.count; index++) {
        const Result *owner = results_owner(call->state, chosen.columns[index]);
        if (owner != NULL) {
            return FAIL(
                call->error,
                "The feature %s belongs to a result, and twins stand in only for the data's "
                "own columns. Choose those with use, and cluster with on=%s.",
                chosen.columns[index]->name, owner->name);
        }
    }
    return space_features(call->state, &chosen, preparation, features, call->task);
}

/* Rows that the features leave out are blank, so that no real value passes for a twin's. */
static double *twin_numbers(const Features *features, const Matrix *twin, size_t index,
                            const Column *real, Arena *arena) {
    double *numbers = ARENA_ARRAY(arena, double, real->rows);
    for (size_t row = 0; numbers != NULL && row < real->rows; row++) {
        numbers[row] = (double)NAN;
    }
    for (size_t row = 0; numbers != NULL && row < twin->rows; row++) {
        numbers[features->rows[row]] = matrix_row(twin, row)[index];
    }
    return numbers;
}

/* The same for the text whose indicators begin at `first`. */
static const uint32_t *twin_codes(const Features *features, const Matrix *twin, size_t first,
                                  const Column *real, Arena *arena) {
    uint32_t *codes = ARENA_ARRAY(arena, uint32_t, real->rows);
    const size_t end = sample_feature_end(&features->sample, first);

    for (size_t index = first; codes != NULL && index < end; index++) {
        const uint32_t code = column_code(real, features->columns.columns[index]->level);
        for (size_t row = 0; row < twin->rows; row++) {
            if (matrix_row(twin, row)[index] == 1) {
                codes[features->rows[row]] = code;
            }
        }
    }
    return codes;
}

/* And for numbers that stand for categories. */
static const double *twin_categories(const Features *features, const Matrix *twin, size_t first,
                                     const Column *real, Arena *arena) {
    double *numbers = twin_numbers(features, twin, first, real, arena);
    const size_t end = sample_feature_end(&features->sample, first);

    for (size_t index = first; numbers != NULL && index < end; index++) {
        const double number = indicators_number(real, features->columns.columns[index]->level);
        for (size_t row = 0; row < twin->rows; row++) {
            if (matrix_row(twin, row)[index] == 1) {
                numbers[features->rows[row]] = number;
            }
        }
    }
    return numbers;
}

static Status put_columns(Call *call, const Features *features, const Matrix *twin) {
    const ColumnList real = space_source_columns(call->state, features, call->arena);
    const Column **columns = ARENA_ARRAY(call->arena, const Column *, real.count);
    TRY(arena_check(call->arena, call->error));

    for (size_t feature = 0, index = 0; feature < real.count; feature++) {
        Column *column = column_derive(call->arena, real.columns[feature]);
        if (column != NULL && column->numbers != NULL) {
            column->numbers = sample_kind(&features->sample, index) == FEATURE_NOMINAL
                                  ? twin_categories(features, twin, index, column, call->arena)
                                  : twin_numbers(features, twin, index, column, call->arena);
        } else if (column != NULL) {
            column->codes = twin_codes(features, twin, index, column, call->arena);
        }
        columns[feature] = column;
        index = sample_feature_end(&features->sample, index);
        TRY(task_check(call->task));
    }
    TRY(arena_check(call->arena, call->error));
    return state_put_columns(call->state, &(ColumnList){real.count, columns}, call->error);
}

/* Rows that were left unscaled for their unit length need twins of unit length, to be treated
 * alike. */
static Status match_lengths(Call *call, const Features *features, const Matrix *twin) {
    if (call->state->choice.preparation.scale != SCALE_AUTO ||
        features->scaling.kind != SCALE_NONE) {
        return STATUS_OK;
    }
    Scaling scaling = features->scaling;
    scaling.kind = SCALE_UNIT;
    return scaling_apply(&scaling, twin, twin, call->task);
}

/* Observations that were counted together have twins that differ, so each needs a row. */
static Status repeat_rows(Call *call, const Features **features) {
    State *state = call->state;
    const Table *table = &state->dataset->table;
    size_t count;
    TRY(draw_count_observations(&(*features)->sample, &count, call->error));
    TRY(memory_require((double)count * (double)table->column_count * sizeof(double),
                       "Repeating the rows by their weights", "Keep fewer rows with filter.",
                       call->error));
    SCRATCH(scratch);
    const RowSet rows = features_spread_rows(*features, count, scratch);
    /* Not the call's, which comes to hold the table that holds these columns. */
    Arena *repeated = state_new_part(state);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(state->arena, call->error));

    const Column **columns = NULL;
    size_t width = 0;
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column =
            reshape_take(table->columns[index], rows.rows, count, (double)NAN, repeated);
        ARENA_APPEND(call->arena, columns, width, column);
        TRY(task_check(call->task));
    }
    const ColumnList chosen = space_source_columns(state, *features, call->arena);
    TRY(arena_check(repeated, call->error));
    TRY(arena_check(call->arena, call->error));

    Preparation preparation = state->choice.preparation;
    preparation.weighting = (Weighting){0};
    state_reshape(state, state->dataset->name, &(Table){count, width, columns}, NULL);
    state_choose(state, &chosen, preparation);
    TRY(arena_check(state->arena, call->error));
    report_aside(call->report, "The twin has a row for each of the %s.",
                 text_count(call->arena, count, "observation"));
    return find_features(call, features);
}

static Status swap_columns(Call *call, const Features *features) {
    if (features->sample.matrix.rows < FEWEST_ROWS) {
        return FAIL(call->error, "Twins need at least %d complete rows, and there are %zu.",
                    FEWEST_ROWS, features->sample.matrix.rows);
    }
    SCRATCH(scratch);
    Sample raw = features->sample;
    Sample twin;
    TwinModel model;
    TRY(features_raw(features, scratch, &raw.matrix, call->task));
    TRY(twin_fit(&raw, random_derive(call_seed(call), 0), scratch, &model, call->task));
    TRY(twin_draw(&model, random_derive(call_seed(call), 1), scratch, &twin, call->task));
    TRY(match_lengths(call, features, &twin.matrix));
    return put_columns(call, features, &twin.matrix);
}

static bool is_listed(const char *list, const char *name) {
    const size_t length = strlen(name);
    while (list != NULL) {
        if (strncmp(list, name, length) == 0 && (list[length] == ',' || list[length] == '\0')) {
            return true;
        }
        list = strchr(list, ',');
        list = list != NULL ? list + 1 : NULL;
    }
    return false;
}

/* Those in the view and the latest clustering, which colours it, with all that they were made from.
 */
static void mark_on_show(const State *real, const View *view, bool *wanted) {
    const Result *clustering = results_latest(real, result_is_clustering);

    for (size_t index = real->result_count; index-- > 0;) {
        const Result *result = real->results[index].result;
        bool needed = result == clustering || is_listed(view->of, result->name) ||
                      is_listed(view->beside, result->name);
        for (size_t later = index + 1; later < real->result_count; later++) {
            needed |= wanted[later] && results_depends_on(real->results[later].result, result);
        }
        wanted[index] = needed && results_staleness(real, result) == NULL;
    }
}

static const char *finding(const Report *report) {
    for (size_t index = 0; index < report->block_count; index++) {
        if (report->blocks[index].kind == BLOCK_WORDS) {
            return report->blocks[index].text;
        }
    }
    return "done.";
}

static Status run_again(Call *call, const Result *real) {
    Call inner;
    TRY(call_nest(call, real->line, &inner));
    const Status status = call_run(&inner);

    if (status == STATUS_FAILED) {
        report_warn(call->report, "%s could not run on the twin. %s", real->name,
                    call->error->message);
        return STATUS_OK;
    }
    TRY(status);
    report_say(call->report, "%s on the real data: %s", real->name, finding(real->report));
    report_say(call->report, "%s on the twin: %s", real->name, finding(inner.report));
    return STATUS_OK;
}

static Status run_what_is_on_show(Call *call, const State *real, const View *view) {
    SCRATCH(scratch);
    bool *wanted = ARENA_ARRAY(scratch, bool, real->result_count);
    TRY(arena_check(scratch, call->error));

    mark_on_show(real, view, wanted);
    for (size_t index = 0; index < real->result_count; index++) {
        if (wanted[index]) {
            TRY(run_again(call, real->results[index].result));
        }
    }

    const Result *shown = view->of != NULL ? results_find(call->state, view->of) : NULL;
    if (shown == NULL || view_find_kind(shown->plots, view->kind) != NULL) {
        state_set_view(call->state, view);
    }
    return STATUS_OK;
}

static Status run(Call *call) {
    State *state = call->state;
    const bool was_on = state->real != NULL;
    const State *real = was_on ? state->real : call->session->state;
    if (was_on) {
        state_become(state, real);
    }
    const bool on = call_choice(call, "switch") != SWITCH_OFF;
    report_value(call->report, value_truth("twin", on));
    if (!on) {
        report_say(call->report, was_on ? "The real data and their results are back."
                                        : "These are the real data already.");
        return STATUS_OK;
    }

    const Features *features;
    TRY(find_features(call, &features));
    report_say(call->report, "Twin data now stand in for %s.",
               text_count(call->arena, sample_feature_count(&features->sample), "feature"));
    report_say(call->report, "They have the same values and correlations, but were made with no "
                             "groups. Whatever looks the same here was no evidence of groups.");
    if (sample_is_counted(&features->sample)) {
        TRY(repeat_rows(call, &features));
    }
    TRY(swap_columns(call, features));
    state->real = real;

    TRY(run_what_is_on_show(call, real, &real->view));
    report_aside(call->report, "twin off brings the real data back. A twin keeps each column's "
                               "own peaks, so groups that show in a single column survive in it.");
    return STATUS_OK;
}

const Command command_twin = {
    .name = "twin",
    .menu = MENU_JUDGE,
    .question = QUESTION_REAL,
    .summary = "Swap in data like these, but with no groups",
    .help = "Swaps the features for made-up data with the same values and correlations but no "
            "groups, and runs what is on show again. If the same clusters appear, they were no "
            "discovery. Twin results are marked, cannot be exported, and vanish with twin off.",
    .example = "kmeans k=3; twin on; twin off",
    .keys = "twin",
    .options =
        (const Option[]){
            {"switch", OPTION_CHOICE, "on for twin data, off for the real ones", "on",
             .positional = true, .choices = CHOICES("on", "off")},
            OPTION_SEED,
            {0},
        },
    .takes = TAKES_MISSING | TAKES_WEIGHTS,
    .run = run,
};
