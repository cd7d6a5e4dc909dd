#include "detail.h"

#include "base/text.h"
#include "commands/feature_sets.h"
#include "num/quantile.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    ADVISED_ITEMS = 20,
    NAMES_SHOWN = 8,
};

/* How many times the usual range makes an item look like something else. */
static const double odd_range = 3;

const char *const careless_titles[] = {"longest string", "variability (SD)", "even-odd consistency",
                                       "Mahalanobis distance", "chance of random"};
const char *const careless_groups[] = {NULL, "not flagged", "straight line", "random"};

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
        grid_column(grid, careless_groups[group], GRID_FIXED, 2);
    }

    for (size_t index = 0; index < CARELESS_INDICES; index++) {
        grid_text(grid, careless_titles[index]);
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

Status careless_report(Call *call, const Features *items, const CarelessDetail *model,
                       const char *const *scale_names) {
    say_finding(call, model);
    TRY(report_medians(call, model));
    report_key(call, items, &model->careless.key, scale_names);
    say_rows(call, items);
    write_up(call, items);
    return warn_of_items(call, items, &model->careless);
}
