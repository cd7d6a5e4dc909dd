#include "outliers_report.h"

#include "base/macros.h"
#include "base/text.h"
#include "commands/clustering.h"
#include "plot/charts.h"
#include "session/space.h"
#include "writeup/prose.h"

enum {
    MOST_REASONS = 3,
    MOST_HEAT_ROWS = 40,
    FEW_FLAGGED = 5, /* can all be outliers, however small the table */
};

/* A column is named if its blame is at least this share of the greatest. */
static const double least_blame = 0.5;

static const double most_outlying_share = 0.1;

static PlotGroups flag_groups(const Result *result) {
    static const char *const names[] = {NULL, "ordinary", "flagged"};
    const OutlierDetail *model = RESULT_DETAIL(result, OutlierDetail);
    return (PlotGroups){model->groups, 2, names, result->name};
}

static Status draw_scatter(const PlotRequest *request, Figure *figure) {
    const OutlierDetail *model = RESULT_DETAIL(request->result, OutlierDetail);
    const PlotGroups groups = flag_groups(request->result);
    ClusterMap map;
    TRY(clustering_draw_rows(request, &groups, figure, &map));
    figure->title = arena_format(figure->arena, "Flagged by %s", model->score_name);
    return STATUS_OK;
}

static Status draw_scores(const PlotRequest *request, Figure *figure) {
    const OutlierDetail *model = RESULT_DETAIL(request->result, OutlierDetail);
    const PlotGroups groups = flag_groups(request->result);
    figure->title = "How unusual the rows are";
    figure->x.label = model->score_name;
    chart_histogram(figure, (PlotSeries){.values = model->outliers.scores},
                    request->result->space.sample.matrix.rows, &groups);
    figure_add_rule(
        figure, &(PlotRule){.at = model->outliers.threshold, .vertical = true, .label = "limit"});
    return STATUS_OK;
}

static Status draw_reasons(const PlotRequest *request, Figure *figure) {
    const Result *result = request->result;
    if (result->space.sample.holds == HOLDS_DISTANCES) {
        return FAIL(&request->task->error,
                    "A table of distances has no features to give as reasons. Try plot scores.");
    }
    const Outliers *outliers = &RESULT_DETAIL(result, OutlierDetail)->outliers;
    const PlotHeat heat = {
        .rows = size_min(outliers->blame.rows, MOST_HEAT_ROWS),
        .columns = outliers->blame.columns,
        .values = outliers->blame.values,
        .diverging = true,
        .title = "low to high",
        .rows_ranked = true,
    };
    const bool named = result->dataset == request->state->dataset->serial;
    const char *names[MOST_HEAT_ROWS];
    for (size_t rank = 0; named && rank < heat.rows; rank++) {
        names[rank] =
            state_row_name(request->state, result->space.rows[outliers->top[rank]], figure->arena);
    }
    figure->title = "What sets the most unusual rows apart";
    chart_heat_map(figure, &heat, named ? names : NULL, result->space.names);
    return STATUS_OK;
}

static const Legend scores_legend = {
    .note = "Rows beyond the limit were flagged.",
    .usual = true,
    .height = 3,
};

static const PlotKind plots[] = {
    {"scatter", draw_scatter},
    {"scores", draw_scores, &scores_legend},
    {"reasons", draw_reasons},
    {0},
};

/* The value as the data have it. */
static double raw_value(const Space *space, size_t row, size_t column) {
    return space->on != NULL ? matrix_row(&space->sample.matrix, row)[column]
                             : space->features->columns.columns[column]->numbers[space->rows[row]];
}

/* Such as "mass 6300 (high), depth 13.1 (low)". */
static const char *describe_reasons(const Space *space, const Outliers *outliers, size_t rank,
                                    Arena *arena) {
    const double *blame = matrix_row(&outliers->blame, rank);
    size_t chosen[MOST_REASONS + 1];
    size_t count = 0;
    for (size_t column = 0; column < outliers->blame.columns; column++) {
        /* A category that the row lacks only repeats what the one that it has says. */
        if (sample_kind(&space->sample, column) == FEATURE_NOMINAL && blame[column] < 0) {
            continue;
        }
        size_t place = count;
        for (; place > 0 && fabs(blame[chosen[place - 1]]) < fabs(blame[column]); place--) {
            chosen[place] = chosen[place - 1];
        }
        chosen[place] = column;
        count = size_min(count + 1, MOST_REASONS);
    }

    const char *words = "";
    for (size_t place = 0; place < count; place++) {
        const size_t column = chosen[place];
        const double value = raw_value(space, outliers->top[rank], column);
        if (fabs(blame[column]) <= least_blame * fabs(blame[chosen[0]])) {
            continue;
        }
        words = arena_format(arena, "%s%s%s", words, place > 0 ? ", " : "",
                             space_mention(space, column, arena));
        if (sample_kind(&space->sample, column) != FEATURE_NOMINAL) {
            words = arena_format(arena, "%s %s (%s)", words,
                                 isnan(value) ? "filled in" : number_brief(value).text,
                                 blame[column] > 0 ? "high" : "low");
        }
    }
    return words;
}

static Status list_rows(Call *call, const Space *space, const OutlierDetail *model) {
    SCRATCH(scratch);
    const Outliers *outliers = &model->outliers;
    const size_t count = outliers->blame.rows;
    const Column *label = state_label(call->state);
    size_t *numbers = ARENA_ARRAY(scratch, size_t, count);
    double *scores = ARENA_ARRAY(scratch, double, count);
    TRY(arena_check(scratch, call->error));

    const bool has_features = space->sample.holds == HOLDS_ROWS;
    Grid *grid = report_grid(
        call->report, "outliers",
        !has_features
            ? "The most unusual rows"
            : arena_format(call->arena, "The most unusual rows, with what is high or low %s",
                           model->baseline));
    grid_mark_personal(grid);
    grid_column(grid, "row", GRID_EXACT, 0);
    if (label != NULL) {
        grid_column(grid, mention_column(scratch, label), GRID_TEXT, 0);
    }
    grid_column(grid, "score", GRID_FIXED, 2);
    if (has_features) {
        grid_column(grid, "stands out by", GRID_TEXT, 0);
    }

    for (size_t rank = 0; rank < count; rank++) {
        const size_t position = space->rows[outliers->top[rank]];
        numbers[rank] = table_row_number(&call->state->dataset->table, position);
        scores[rank] = outliers->scores[outliers->top[rank]];
        grid_number(grid, (double)numbers[rank]);
        if (label != NULL) {
            grid_text(grid, state_row_name(call->state, position, scratch));
        }
        grid_number(grid, scores[rank]);
        if (has_features) {
            grid_text(grid, describe_reasons(space, outliers, rank, scratch));
        }
    }
    report_sizes(call->report, "rows", numbers, count);
    report_numbers(call->report, "scores", scores, count);
    return arena_check(scratch, call->error);
}

Status outliers_keep(Call *call, const Space *space, OutlierDetail *model) {
    SCRATCH(scratch);
    const Outliers *outliers = &model->outliers;
    const size_t rows = space->sample.matrix.rows;
    double *flags = ARENA_ARRAY(scratch, double, rows);
    model->groups = ARENA_ARRAY(call->arena, int32_t, rows);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(call->arena, call->error));
    for (size_t row = 0; row < rows; row++) {
        const bool flagged = outliers->scores[row] > outliers->threshold;
        flags[row] = flagged;
        model->groups[row] = 1 + flagged;
        model->flagged += flagged;
    }

    Result *result;
    TRY(call_begin_result(call, space, &result));
    RESULT_KEEP(result, OutlierDetail, model);
    result->plots = plots;
    result_add_column(result, NULL, outliers->scores, 1);
    result_add_column(result, "flag", flags, 1);

    Report *report = call->report;
    const NumberText threshold = number_brief(outliers->threshold);
    const char *share =
        arena_format(scratch, "%s of %s (%.1f%%)", number_grouped(model->flagged).text,
                     text_count(scratch, rows, "row"), 100 * (double)model->flagged / (double)rows);
    report_count(report, "flagged", model->flagged);
    report_number(report, "threshold", outliers->threshold);
    report_say(report, "Flagged %s.", share);
    report_say(report, "A row is flagged if its %s is above %s (%s).", model->score_name,
               threshold.text, model->rule);
    report_prose(report, PROSE_ANALYSIS,
                 "To screen %s for outliers, each row was given its %s. The limit was %s (%s).",
                 prose_space(scratch, space), model->method, threshold.text, model->rule);
    const bool too_many =
        model->flagged > FEW_FLAGGED && (double)model->flagged > most_outlying_share * (double)rows;
    report_prose(report, PROSE_RESULTS, "The screening for outliers flagged %s%s.", share,
                 too_many ? ", too many for all to be outliers" : "");

    TRY(list_rows(call, space, model));
    if (too_many) {
        report_warn(report, "So many rows cannot all be outliers: do not drop them by the flag. %s",
                    model->excess);
        return STATUS_OK;
    }
    report_aside(report,
                 "Unusual is not wrong, so nothing was removed. To do so: filter %s.flag == 0",
                 result->name);
    return STATUS_OK;
}
