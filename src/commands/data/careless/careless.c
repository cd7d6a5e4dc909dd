#include "learn/judge/careless.h"

#include "base/text.h"
#include "commands/feature_sets.h"
#include "num/quantile.h"
#include "plot/charts.h"
#include "session/space.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    FEWEST_ITEMS = 3,
    FEWEST_ROWS = 10,
    ADVISED_ITEMS = 20,
    NAMES_SHOWN = 8,
};

/* How many times the usual range makes an item look like something else. */
static const double odd_range = 3;

static const char *const suffixes[] = {"longstring", "irv", "evenodd", "mahalanobis", "random"};
static const char *const titles[] = {"longest string", "variability (SD)", "even-odd consistency",
                                     "Mahalanobis distance", "chance of random"};
static const char *const group_names[] = {NULL, "not flagged", "straight line", "random"};

typedef struct CarelessDetail {
    Careless careless;
    int32_t *groups; /* by group_names */
    size_t counts[CARELESS_KINDS];
} CarelessDetail;

/* ---- Plots */

static PlotSeries series_of(const CarelessDetail *model, size_t index) {
    return (PlotSeries){model->careless.indices.values + index, CARELESS_INDICES};
}

static Status draw_indices(const PlotRequest *request, Figure *figure) {
    const CarelessDetail *model = RESULT_DETAIL(request->result, CarelessDetail);
    figure->title = "Signs of careless answers, in rows";
    figure->panel_columns = 2;
    for (size_t index = 0; index < CARELESS_RANDOM; index++) {
        const bool is_absent = index == CARELESS_MAHALANOBIS
                                   ? model->careless.is_singular
                                   : index == CARELESS_EVENODD &&
                                         model->careless.key.scale_count < CARELESS_FEWEST_SCALES;
        if (!is_absent) {
            Figure panel = {.arena = figure->arena, .x.label = titles[index]};
            chart_histogram(&panel, series_of(model, index), model->careless.indices.rows,
                            &(PlotGroups){model->groups, 3, group_names});
            panel.y.label = NULL;
            panel.key_count =
                figure->panel_count == 0 ? panel.key_count : 0; /* one legend serves */
            figure_add_panel(figure, &panel);
        }
    }
    return STATUS_OK;
}

static Status draw_rows(const PlotRequest *request, Figure *figure) {
    const CarelessDetail *model = RESULT_DETAIL(request->result, CarelessDetail);
    const size_t upright = model->careless.is_singular ? CARELESS_RANDOM : CARELESS_MAHALANOBIS;
    figure->title = "Flagged rows among the others";
    figure->x.label = titles[CARELESS_IRV];
    figure->y.label = titles[upright];
    figure_add_points(figure, &(PlotPoints){.count = model->careless.indices.rows,
                                            .x = series_of(model, CARELESS_IRV),
                                            .y = series_of(model, upright),
                                            .groups = {model->groups, 3, group_names},
                                            .rows = request->result->space.rows});
    return STATUS_OK;
}

static const PlotKind plots[] = {{"flagged", draw_rows}, {"indices", draw_indices}, {0}};

/* ---- The answers */

/* As they were given: whatever `use` says of scaling and of gaps is for the analyses. */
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
        result_add_column(result, suffixes[index], series_of(model, index).values,
                          CARELESS_INDICES);
    }
    result_add_column(result, "flag", flags, 1);
    RESULT_KEEP(result, CarelessDetail, model);
    result->plots = plots;
    return STATUS_OK;
}

/* ---- Reporting */

static void say_finding(Call *call, const CarelessDetail *model) {
    Report *report = call->report;
    const size_t rows = model->careless.indices.rows;
    const size_t straight = model->counts[CARELESS_STRAIGHT];
    const size_t random = model->counts[CARELESS_AT_RANDOM];
    const size_t excused = model->counts[CARELESS_AT_END];
    report_count(report, "flagged", straight + random);
    report_count(report, "straight", straight);
    report_count(report, "random", random);
    report_count(report, "excused", excused);
    report_count(report, "rows_used", rows);

    const char *share = arena_format(
        call->arena, "%s of %s (%.1f%%)", number_grouped(straight + random).text,
        text_count(call->arena, rows, "row"), 100 * (double)(straight + random) / (double)rows);
    const char *reasons = arena_format(
        call->arena, "%s for answering in a straight line, and %s for answers that look random",
        number_grouped(straight).text, number_grouped(random).text);
    report_say(report, "Flagged %s.", share);
    report_say(report, "%s.", reasons);
    report_prose(report, PROSE_RESULTS, "The screening for careless responding flagged %s: %s.",
                 share, reasons);
    if (excused > 0) {
        report_say(report,
                   "Not flagged: %s with a long string of the lowest or highest answer, which can "
                   "be honest on these items.",
                   text_count(call->arena, excused, "row"));
    }
}

static Status report_medians(Call *call, const CarelessDetail *model) {
    const Matrix *indices = &model->careless.indices;
    SCRATCH(scratch);
    double *values = ARENA_ARRAY(scratch, double, indices->rows);
    TRY(arena_check(scratch, call->error));
    Grid *grid = report_grid(call->report, "indices", "Medians");
    grid_caption(grid, "Median indices of careless responding, by the outcome of the screening",
                 "The Mahalanobis distance is squared.");
    grid_column(grid, "index", GRID_TEXT, 0);
    for (size_t group = 1; group <= 3; group++) {
        grid_column(grid, group_names[group], GRID_FIXED, 2);
    }

    for (size_t index = 0; index < CARELESS_INDICES; index++) {
        grid_text(grid, titles[index]);
        for (int32_t group = 1; group <= 3; group++) {
            size_t count = 0;
            for (size_t row = 0; row < indices->rows; row++) {
                values[count] = matrix_row(indices, row)[index];
                count += model->groups[row] == group && !isnan(values[count]);
            }
            grid_number(grid, count > 0 ? quantile_select(values, count, 0.5) : (double)NAN);
        }
        TRY(task_check(call->task));
    }
    return STATUS_OK;
}

static void report_key(Call *call, const Features *items, const CarelessKey *key,
                       const char *const *scale_names) {
    const size_t count = items->columns.count;
    const char **names = mention_columns(call->arena, &items->columns);
    for (size_t item = 0; names != NULL && item < count; item++) {
        names[item] =
            arena_format(call->arena, "%s%s", key->reversed[item] ? "-" : "", names[item]);
    }
    if (names == NULL) {
        return;
    }
    const FeatureSets scales = {key->scale_count, key->scales, scale_names};
    Grid *grid = feature_sets_report(call, &scales, names, count, "scales", "scale");
    grid_caption(grid, "Scales for even-odd consistency", "A minus marks a reversed item.");
    if (key->scale_count < CARELESS_FEWEST_SCALES) {
        grid_hide(grid);
        report_aside(call->report, "Even-odd consistency needs %d scales; scales= names them.",
                     CARELESS_FEWEST_SCALES);
    } else if (scale_names == NULL) {
        report_aside(call->report, "These scales, for even-odd consistency, were found from the "
                                   "correlations. A minus marks a reversed item.");
    }
}

static Status warn_of_items(Call *call, const Features *items, const Careless *careless) {
    const size_t count = items->columns.count;
    SCRATCH(scratch);
    double *ranges = ARENA_ARRAY(scratch, double, count);
    const char **odd = ARENA_ARRAY(scratch, const char *, count);
    TRY(arena_check(scratch, call->error));
    for (size_t item = 0; item < count; item++) {
        ranges[item] = items->extents[item].max - items->extents[item].min;
    }
    const double usual = quantile_select(ranges, count, 0.5);
    size_t odd_count = 0;
    for (size_t item = 0; item < count; item++) {
        odd[odd_count] = mention_column(scratch, items->columns.columns[item]);
        odd_count += items->extents[item].max - items->extents[item].min > odd_range * usual;
    }

    if (odd_count > 0) {
        report_warn(call->report,
                    "The range of %s is far wider than the other items'. Leave out what is no "
                    "rating, and declare codes for no answer with missing.",
                    text_list(scratch, odd, odd_count, "and", NAMES_SHOWN));
    }
    if (count < ADVISED_ITEMS) {
        report_warn(call->report,
                    "With under %d items, many careless rows cannot be told from "
                    "honest ones, and under %d answers are never flagged. Name all of the "
                    "questionnaire's items.",
                    ADVISED_ITEMS, CARELESS_FEWEST_ANSWERS);
    }
    if (items->constants.count > 0) {
        report_warn(call->report, "Left out, as constant among these rows: %s.",
                    column_list_text(scratch, &items->constants));
    }
    if (careless->is_singular) {
        report_warn(call->report, "There are no Mahalanobis distances, because the correlations "
                                  "cannot be inverted. The flag does not need them.");
    }
    return STATUS_OK;
}

static void write_up(Call *call, const Features *items) {
    Report *report = call->report;
    report_prose(report, PROSE_ANALYSIS,
                 "The answers to %s were screened for careless responding (cf. Curran, 2016), "
                 "passing over skipped items.",
                 prose_columns(call->arena, &items->columns));
    report_prose(
        report, PROSE_ANALYSIS,
        "Rows were flagged if one answer ran through half of the items (at least %d, and "
        "%d sufficing) or made up %.0f%% of their answers, unless it was an end of the scale "
        "which suited those items. They were also flagged if, given a prior probability of "
        "%s, their answers were more probably random than drawn from the sample's means and "
        "correlations. This rule is asterism's own and has not been peer reviewed.",
        CARELESS_FEWEST_ANSWERS, CARELESS_LONGEST_STRING, 100 * CARELESS_SAME_SHARE,
        number_bounded(call_number(call, "prior"), 2).text);
    report_cite(report, "Curran, P. G. (2016). Methods for the detection of carelessly invalid "
                        "responses in survey data. *Journal of Experimental Social Psychology, "
                        "66*, 4-19.");
}

static void say_rows(Call *call, const Features *items) {
    const size_t unjudged = items->empty_rows + items->weightless_rows;
    report_aside(call->report, "Used %s, and %s, of which %s skipped some.",
                 text_count(call->arena, items->columns.count, "item"),
                 text_count(call->arena, items->sample.matrix.rows, "row"),
                 number_grouped(items->incomplete_rows - items->empty_rows).text);
    if (unjudged > 0) {
        report_aside(call->report, "The flag is missing for %s without any answer%s.",
                     text_count(call->arena, unjudged, "row"),
                     items->weightless_rows > 0 ? " or without a weight" : "");
    }
    if (items->weighting.column != NULL) {
        report_aside(call->report,
                     "The means and correlations were weighted by %s. Counts are of "
                     "rows.",
                     mention_column(call->arena, items->weighting.column));
    }
    report_aside(call->report,
                 "A flag is no proof, so nothing was removed. To do so: filter "
                 "%s.flag == 0",
                 call->result->name);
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

    say_finding(call, model);
    TRY(report_medians(call, model));
    report_key(call, items, &model->careless.key, scales.names);
    say_rows(call, items);
    write_up(call, items);
    return warn_of_items(call, items, &model->careless);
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
