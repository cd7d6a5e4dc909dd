#include "commands/scatter.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "jitter.h"
#include "session/results.h"
#include "table/dates.h"
#include "table/groups.h"

enum {
    MOST_NAMED_ROWS = 50000
};

Scatter scatter_of_coordinates(const Result *result) {
    const Matrix *coordinates = &result_reduction(result)->coordinates;
    const char *const *titles = result_reduction(result)->axis_titles != NULL
                                    ? result_reduction(result)->axis_titles
                                    : result_reduction(result)->coordinate_names;
    Scatter scatter = {.count = coordinates->rows, .rows = result->space.rows};

    for (size_t axis = 0; axis < 2 && axis < coordinates->columns; axis++) {
        scatter.axes[axis] = (PlotSeries){coordinates->values + axis, coordinates->columns};
        scatter.titles[axis] = titles[axis];
    }
    return scatter;
}

static const char *title_of(const State *state, const Column *column) {
    return results_axis_name(state, column->variable) ?: column->name;
}

static const char **cluster_names(const State *state, const Result *result, Arena *arena) {
    const char **names = ARENA_ARRAY(arena, const char *, result_clustering(result)->clusters + 1);
    for (size_t label = 0; names != NULL && label <= result_clustering(result)->clusters; label++) {
        names[label] = results_cluster_name(state, result, label, arena);
    }
    return names;
}

PlotGroups scatter_clusters(const State *state, const Result *result, Arena *arena) {
    return (PlotGroups){result_clustering(result)->labels, result_clustering(result)->clusters,
                        cluster_names(state, result, arena), result->name};
}

static bool is_every_row(RowSet rows, size_t count) {
    size_t row = 0;
    while (rows.count == count && row < count && rows.rows[row] == row) {
        row++;
    }
    return rows.count == count && row == count;
}

Status scatter_take_column(const PlotRequest *request, const Column *column, RowSet rows,
                           Figure *figure, PlotSeries *values) {
    Error *error = &request->task->error;
    if (column->numbers == NULL) {
        return FAIL(error,
                    "%s does not hold numbers, so it cannot be an axis here. Show it with color=, "
                    "or turn ordered answers into numbers with levels.",
                    column->name);
    }
    if (is_every_row(rows, column->rows)) {
        *values = (PlotSeries){column->numbers, 1};
        return STATUS_OK;
    }
    double *taken = ARENA_ARRAY(figure->arena, double, rows.count);
    TRY(arena_check(figure->arena, error));

    for (size_t index = 0; index < rows.count; index++) {
        taken[index] = column->numbers[rows.rows[index]];
    }
    *values = (PlotSeries){taken, 1};
    return STATUS_OK;
}

Status scatter_take_axis(const PlotRequest *request, const Column *column, RowSet rows,
                         Figure *figure, PlotAxis *axis, PlotSeries *values) {
    if (column->type != COLUMN_DATE) {
        return scatter_take_column(request, column, rows, figure, values);
    }
    SCRATCH(scratch);
    Error *error = &request->task->error;
    double *days = ARENA_ARRAY(scratch, double, column->level_count);
    double *taken = ARENA_ARRAY(figure->arena, double, rows.count);
    DateOrder order;
    TRY(arena_check(scratch, error));
    TRY(arena_check(figure->arena, error));
    TRY(dates_find_order(column->levels, column->level_count, column->name, &order, error));

    for (size_t level = 0; level < column->level_count; level++) {
        days[level] = dates_days(column->levels[level], order);
    }
    for (size_t index = 0; index < rows.count; index++) {
        taken[index] = days[column->codes[rows.rows[index]]];
    }
    axis->kind = AXIS_DATES;
    *values = (PlotSeries){taken, 1};
    return STATUS_OK;
}

static const Column *latest_labels(const State *state) {
    for (size_t index = state->result_count; index-- > 0;) {
        const Result *result = state->results[index].result;
        if (result_is_clustering(result) && results_staleness(state, result) == NULL) {
            return result_labels(result);
        }
    }
    return NULL;
}

static Status colour_by_clusters(const PlotRequest *request, const Result *result, Figure *figure,
                                 PlotPoints *points) {
    const double *numbers = result_labels(result)->numbers;
    int32_t *labels = ARENA_ARRAY(figure->arena, int32_t, points->count);
    const char **names = cluster_names(request->state, result, figure->arena);
    TRY(arena_check(figure->arena, &request->task->error));

    for (size_t index = 0; index < points->count; index++) {
        const double label = numbers[points->rows[index]];
        labels[index] = isnan(label) ? 0 : (int32_t)label;
        if (isnan(label)) {
            names[0] = result_clustering(result)->sizes[0] > 0 ? "noise or none" : "none";
        }
    }
    points->groups = (PlotGroups){labels, result_clustering(result)->clusters, names, result->name};
    return STATUS_OK;
}

/* Groups are numbered among all the table's rows, so that no filter changes a group's colour. */
static Status colour_by_values(const PlotRequest *request, const Column *column, Figure *figure,
                               PlotPoints *points) {
    SCRATCH(scratch);
    Error *error = &request->task->error;
    const RowSet all = table_all_rows(scratch, request->table);
    Groups groups;
    TRY(arena_check(scratch, error));
    TRY(groups_build(column, all, scratch, &groups, error));
    if (groups.count > LIMIT_CLUSTERS) {
        return FAIL(error,
                    "%s has %s different values, too many to tell apart by colour. Name a column "
                    "of categories or of numbers.",
                    column->name, number_grouped(groups.count).text);
    }

    int32_t *labels = ARENA_ARRAY(figure->arena, int32_t, points->count);
    const char **names = ARENA_ARRAY(figure->arena, const char *, groups.count + 1);
    TRY(arena_check(figure->arena, error));
    names[0] = "missing";
    for (size_t group = 0; group < groups.count; group++) {
        names[group + 1] = arena_text(figure->arena, groups.names[group]);
    }
    for (size_t index = 0; index < points->count; index++) {
        labels[index] = groups.members[points->rows[index]] - GROUP_MISSING;
    }
    points->groups = (PlotGroups){labels, groups.count, names, column->name};
    return STATUS_OK;
}

static bool holds_categories(const Column *column) {
    if (column->numbers == NULL) {
        return true;
    }
    const size_t most = column->label_count > PALETTE_GROUPS ? column->label_count : PALETTE_GROUPS;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    for (size_t row = 0; row < column->rows; row++) {
        const double value = column->numbers[row];
        if (isnan(value) || column_value_label(column, value) != NULL) {
            continue;
        }
        low = value < low ? value : low;
        high = value > high ? value : high;
        if (value != floor(value) || high - low >= (double)most) {
            return false;
        }
    }
    return true;
}

Status scatter_colour(const PlotRequest *request, const Column *column, Figure *figure,
                      PlotPoints *points) {
    column = column != NULL ? column : latest_labels(request->state);
    if (column == NULL) {
        return STATUS_OK;
    }
    points->groups = (PlotGroups){0};
    points->shade = (PlotSeries){0};

    const Result *owner = results_owner(request->state, column);
    if (owner != NULL && result_labels(owner) == column) {
        return colour_by_clusters(request, owner, figure, points);
    }
    if (holds_categories(column)) {
        return colour_by_values(request, column, figure, points);
    }
    points->shade_title = title_of(request->state, column);
    return scatter_take_column(request, column, (RowSet){points->count, points->rows}, figure,
                               &points->shade);
}

static const char *const *row_names(const State *state, RowSet rows, Arena *arena) {
    if (state_label(state) == NULL || rows.count > MOST_NAMED_ROWS) {
        return NULL;
    }
    const char **names = ARENA_ARRAY(arena, const char *, rows.count);
    for (size_t index = 0; names != NULL && index < rows.count; index++) {
        names[index] = state_row_name(state, rows.rows[index], arena);
    }
    return names;
}

static PlotSeries row_numbers(const Table *table, RowSet rows, Arena *arena) {
    double *numbers = ARENA_ARRAY(arena, double, rows.count);
    for (size_t index = 0; numbers != NULL && index < rows.count; index++) {
        numbers[index] = (double)table_row_number(table, rows.rows[index]);
    }
    return (PlotSeries){numbers, 1};
}

static void note_missing(const PlotPoints *points, Figure *figure) {
    const PlotSeries series[] = {points->x, points->y, points->z, points->shade};
    size_t missing = 0;

    for (size_t index = 0; index < points->count; index++) {
        bool any = false;
        for (size_t place = 0; place < COUNT_OF(series); place++) {
            any |= series[place].values != NULL && isnan(plot_series_at(series[place], index));
        }
        missing += any;
    }
    scatter_note_missing(missing, figure);
}

void scatter_note_missing(size_t missing, Figure *figure) {
    if (missing > 0) {
        figure_add_note(figure, arena_format(figure->arena, "Not shown: %s with a missing value.",
                                             text_count(figure->arena, missing, "row")));
    }
}

Status scatter_draw(const PlotRequest *request, const Scatter *scatter, Figure *figure) {
    const RowSet rows = {scatter->count, scatter->rows};
    PlotPoints points = {
        .count = rows.count,
        .groups = scatter->groups,
        .shade = scatter->shade,
        .shade_title = scatter->shade_title,
        .rows = rows.rows,
        .labels = scatter->unnamed ? NULL : row_names(request->state, rows, figure->arena)};

    const Column *const asked[] = {request->x, request->y, request->z};
    PlotSeries *const series[] = {&points.x, &points.y, &points.z};
    PlotAxis *const axes[] = {&figure->x, &figure->y, &figure->z};
    for (size_t axis = 0; axis < 3; axis++) {
        *series[axis] = scatter->axes[axis];
        axes[axis]->label =
            asked[axis] != NULL ? title_of(request->state, asked[axis]) : scatter->titles[axis];
        if (asked[axis] != NULL) {
            TRY(scatter_take_axis(request, asked[axis], rows, figure, axes[axis], series[axis]));
        }
    }
    if (points.y.values == NULL) {
        points.y = row_numbers(request->table, rows, figure->arena);
        figure->y.label = "row";
        figure->y.whole = true;
    } else {
        figure->equal_aspect = scatter->equal_aspect && scatter_keeps_axes(request);
    }

    const bool has_colours = scatter->plain || points.groups.labels || points.shade.values;
    if (request->color != NULL || !has_colours) {
        TRY(scatter_colour(request, request->color, figure, &points));
    }
    note_missing(&points, figure);
    if (request->x != NULL && request->y != NULL && points.z.values == NULL && !request->log[0] &&
        !request->log[1]) {
        jitter_tied_points(&points, figure);
    }
    TRY(arena_check(figure->arena, &request->task->error));
    figure_add_points(figure, &points);
    return arena_check(figure->arena, &request->task->error);
}
