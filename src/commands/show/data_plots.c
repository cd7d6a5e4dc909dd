#include "commands/data_plots.h"

#include "base/macros.h"
#include "clustermap.h"
#include "commands/scatter.h"
#include "counted_rows.h"
#include "plot/charts.h"
#include "session/space.h"
#include "table/features/bookkeeping.h"
#include "table/features/indicators.h"

/* How many features a plot shows when no columns are named, and how many it takes at the most. */
enum {
    USUAL_PAIRS = 4,
    MOST_PAIRS = 10,
    USUAL_BOXES = 48,
    USUAL_PANELS = 6,
    MOST_PANELS = 48
};

/* Columns share an axis if none spans less than this share of them all. */
static const double LEAST_SHARED_SPAN = 0.2;

/* The chosen features that hold numbers, or else the default ones, which are categories in a table
 * without measurements. */
static Status feature_columns(const PlotRequest *request, Arena *arena, ColumnList *features) {
    const State *state = request->state;
    Error *error = &request->task->error;
    const Column **columns = NULL;
    size_t count = 0;

    for (size_t index = 0; index < state->choice.count; index++) {
        const size_t position = table_position(request->table, state->choice.names[index]);
        if (position < request->table->column_count &&
            request->table->columns[position]->numbers != NULL) {
            ARENA_APPEND(arena, columns, count, request->table->columns[position]);
        }
    }
    *features = (ColumnList){count, columns};
    if (count == 0) {
        Roles roles;
        if (bookkeeping_sort(&state->dataset->table, state->kept->rows, arena, &roles, error) !=
            STATUS_OK) {
            return space_feature_columns(state, arena, features, error);
        }
        *features = roles.columns[ROLE_MEASUREMENT];
    }
    if (features->count == 0) {
        return FAIL(error, "There is no column of varying numbers to plot. Turn ordered answers "
                           "into numbers with levels.");
    }
    return arena_check(arena, error);
}

/* The columns that the request lists or gives as axes, apart from `grouping`; else the features. */
static Status plotted_columns(const PlotRequest *request, const Column *grouping, Arena *arena,
                              ColumnList *list, bool *named) {
    const Column *const axes[] = {request->x, request->y, request->z};
    const Column **columns = NULL;
    size_t count = 0;

    for (size_t index = 0; index < request->columns.count + COUNT_OF(axes); index++) {
        const Column *column =
            index < COUNT_OF(axes) ? axes[index] : request->columns.columns[index - COUNT_OF(axes)];
        if (column != NULL && column != grouping) {
            ARENA_APPEND(arena, columns, count, column);
        }
    }
    *list = (ColumnList){count, columns};
    *named = count > 0;
    return count > 0 ? STATUS_OK : feature_columns(request, arena, list);
}

static void keep_first(ColumnList *columns, size_t most, Figure *figure) {
    if (columns->count > most) {
        figure_add_note(figure, arena_format(figure->arena, "the first %zu of %s columns", most,
                                             number_grouped(columns->count).text));
        columns->count = most;
    }
}

/* Two columns of categories have no cloud to show, so the rows in each pair of them are counted. */
static Status draw_cross_table(const PlotRequest *request, Figure *figure) {
    CountedRows across;
    CountedRows down;
    TRY(counted_rows_divide(request, request->x, figure, &across));
    TRY(counted_rows_divide(request, request->y, figure, &down));
    const size_t columns = across.groups.count;
    double *counts = ARENA_ARRAY(figure->arena, double, down.groups.count *columns);
    TRY(arena_check(figure->arena, &request->task->error));

    size_t missing = 0;
    for (size_t index = 0; index < down.rows.count; index++) {
        const size_t row = (size_t)down.groups.labels[index];
        const size_t column = (size_t)across.groups.labels[index];
        if (row > 0 && column > 0) {
            counts[(row - 1) * columns + column - 1] +=
                down.weights != NULL ? down.weights[index] : 1;
        } else {
            missing++;
        }
    }
    scatter_note_missing(missing, figure);
    figure->title =
        arena_format(figure->arena, "%s against %s", request->y->name, request->x->name);
    figure->x.label = request->x->name;
    figure->y.label = request->y->name;
    chart_heat_map(
        figure, &(PlotHeat){down.groups.count, columns, counts, .title = "rows", .amounts = true},
        down.groups.names + 1, across.groups.names + 1);
    counted_rows_note(request, true, figure);
    return STATUS_OK;
}

static bool has_few_texts(const Column *column) {
    return column != NULL && column->type == COLUMN_TEXT &&
           column->level_count <= INDICATORS_MOST_VALUES + 1;
}

static Status draw_scatter(const PlotRequest *request, Figure *figure) {
    PlotRequest settled = *request;
    if (request->columns.count > 0) {
        return FAIL(
            &request->task->error,
            "A scatter takes up to three columns, as x=, y= and z=. For more, use plot pairs.");
    }
    if (request->x == NULL || request->y == NULL) {
        ColumnList features;
        TRY(feature_columns(request, figure->arena, &features));
        for (size_t index = 0; index < features.count; index++) {
            const Column *column = features.columns[index];
            const Column **axis = settled.x == NULL ? &settled.x : &settled.y;
            if (*axis == NULL && column != settled.x && column != settled.y &&
                column != settled.z) {
                *axis = column;
            }
        }
        settled.x = settled.x != NULL ? settled.x : features.columns[0];
    }
    if (has_few_texts(settled.x) && has_few_texts(settled.y) && settled.z == NULL &&
        settled.color == NULL) {
        return draw_cross_table(&settled, figure);
    }

    const RowSet rows = request->state->kept->rows;
    TRY(scatter_draw(&settled, &(Scatter){.count = rows.count, .rows = rows.rows}, figure));
    counted_rows_note(request, false, figure);
    figure->title =
        settled.z != NULL
            ? arena_format(figure->arena, "%s, %s and %s", figure->x.label, figure->y.label,
                           figure->z.label)
            : arena_format(figure->arena, "%s against %s", figure->y.label, figure->x.label);
    return STATUS_OK;
}

/* A bar for each value of a column of text. */
static Status draw_frequencies(const PlotRequest *request, const Column *column, Figure *figure) {
    CountedRows rows;
    TRY(counted_rows_divide(request, column, figure, &rows));
    const PlotGroups groups = rows.groups;
    double *counts = ARENA_ARRAY(figure->arena, double, groups.count + 1);
    TRY(arena_check(figure->arena, &request->task->error));

    for (size_t index = 0; index < rows.rows.count; index++) {
        counts[groups.labels[index]] += rows.weights != NULL ? rows.weights[index] : 1;
    }
    chart_bars(figure, &(BarChart){.count = groups.count,
                                   .names = groups.names + 1,
                                   .values = counts + 1,
                                   .colouring = groups.count <= PALETTE_GROUPS ? BARS_BY_NAME
                                                                               : BARS_BY_SERIES,
                                   .optional = true,
                                   .value_label = "rows"});
    figure->x.whole = true;
    return STATUS_OK;
}

static Status draw_one_histogram(const PlotRequest *request, const Column *column,
                                 const CountedRows *rows, Figure *figure) {
    if (column->numbers == NULL && column->type != COLUMN_DATE) {
        return draw_frequencies(request, column, figure);
    }
    PlotSeries values;
    figure->x.label = column->name;
    figure->x.kind = request->log[0] ? AXIS_LOG : AXIS_NUMBERS;
    TRY(scatter_take_axis(request, column, rows->rows, figure, &figure->x, &values));
    values = figure_place_values(figure, &figure->x, values, rows->rows.count);
    chart_weighted_histogram(figure, values, rows->weights, rows->rows.count, &rows->groups);
    return STATUS_OK;
}

static Status draw_histogram(const PlotRequest *request, Figure *figure) {
    ColumnList columns;
    bool named;
    CountedRows rows;
    TRY(plotted_columns(request, NULL, figure->arena, &columns, &named));
    TRY(counted_rows_divide(request, request->color, figure, &rows));
    counted_rows_note(request, true, figure);

    if (!named || columns.count == 1) {
        figure->title = arena_format(figure->arena, "Distribution of %s", columns.columns[0]->name);
        return draw_one_histogram(request, columns.columns[0], &rows, figure);
    }
    keep_first(&columns, MOST_PANELS, figure);
    for (size_t index = 0; index < columns.count; index++) {
        Figure panel = {.arena = figure->arena, .title = columns.columns[index]->name};
        TRY(draw_one_histogram(request, columns.columns[index], &rows, &panel));
        panel.x.label = NULL;
        panel.y.label = NULL;
        figure_add_panel(figure, &panel);
    }
    figure->title = "Distributions, in rows";
    return STATUS_OK;
}

/* How many of the first columns can share an axis. */
static size_t count_alike(const ColumnList *columns, RowSet rows) {
    double least_span = HUGE_VAL;
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;

    for (size_t index = 0; index < columns->count; index++) {
        const double *numbers = columns->columns[index]->numbers;
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (size_t row = 0; numbers != NULL && row < rows.count; row++) {
            const double value = numbers[rows.rows[row]];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        least_span = low < high ? fmin(least_span, high - low) : least_span;
        lowest = fmin(lowest, low);
        highest = fmax(highest, high);
        if (least_span < LEAST_SHARED_SPAN * (highest - lowest)) {
            return index;
        }
    }
    return columns->count;
}

static Status add_boxes(const PlotRequest *request, const Column *column, const char *name,
                        const CountedRows *rows, Figure *figure) {
    SCRATCH(scratch);
    PlotSeries values;
    const Quartiles *quartiles;
    TRY(task_check(request->task));
    TRY(scatter_take_column(request, column, rows->rows, &(Figure){.arena = scratch}, &values));
    TRY(counted_rows_quartiles(request, rows, column, scratch, &quartiles));
    chart_box_around(figure, name, values, rows->rows.count, &rows->groups, quartiles);
    return STATUS_OK;
}

/* color=, or else the first column of text, or else x= when y= has the numbers. */
static const Column *box_grouping(const PlotRequest *request) {
    if (request->color != NULL) {
        return request->color;
    }
    for (size_t index = 0; index < request->columns.count; index++) {
        if (request->columns.columns[index]->numbers == NULL) {
            return request->columns.columns[index];
        }
    }
    if (request->y != NULL) {
        return request->y->numbers == NULL ? request->y : request->x;
    }
    return request->x != NULL && request->x->numbers == NULL ? request->x : NULL;
}

static Status draw_box(const PlotRequest *request, Figure *figure) {
    const Column *grouping = box_grouping(request);
    ColumnList columns;
    bool named;
    CountedRows rows;
    TRY(plotted_columns(request, grouping, figure->arena, &columns, &named));
    TRY(counted_rows_divide(request, grouping, figure, &rows));
    counted_rows_note(request, true, figure);

    const bool divided = rows.groups.labels != NULL;
    const char *subject = columns.count == 1 ? columns.columns[0]->name : "Columns";
    figure->title = divided ? arena_format(figure->arena, "%s by %s", subject, rows.groups.title)
                            : "Medians and quartiles";
    if (columns.count == 1) {
        figure->x.label = subject;
        return add_boxes(request, columns.columns[0], NULL, &rows, figure);
    }

    const size_t alike = divided ? 0 : count_alike(&columns, request->state->kept->rows);
    const bool together = alike == columns.count || (!named && alike > USUAL_PANELS);
    const size_t most_apart = named ? MOST_PANELS : USUAL_PANELS;
    keep_first(&columns, together ? size_min(alike, USUAL_BOXES) : most_apart, figure);
    for (size_t index = 0; index < columns.count; index++) {
        const Column *column = columns.columns[index];
        Figure panel = {.arena = figure->arena, .title = column->name};
        TRY(add_boxes(request, column, together ? column->name : NULL, &rows,
                      together ? figure : &panel));
        if (!together) {
            figure_add_panel(figure, &panel);
        }
    }
    return STATUS_OK;
}

static Status draw_pairs(const PlotRequest *request, Figure *figure) {
    const RowSet rows = request->state->kept->rows;
    ColumnList columns;
    bool named;
    TRY(plotted_columns(request, NULL, figure->arena, &columns, &named));
    if (columns.count < 2) {
        return FAIL(
            &request->task->error,
            "A pairs plot needs two or more columns of numbers. For one, use plot histogram.");
    }
    const size_t most = named ? MOST_PAIRS : USUAL_PAIRS;
    figure->title = columns.count <= most
                        ? "Each pair of columns"
                        : arena_format(figure->arena, "Each pair of the first %zu of %s columns",
                                       most, number_grouped(columns.count).text);
    columns.count = size_min(columns.count, most);

    /* Each column is on both axes, so either makes both logarithmic. */
    figure->x.kind = request->log[0] || request->log[1] ? AXIS_LOG : AXIS_NUMBERS;
    PlotSeries values[MOST_PAIRS];
    const char *names[MOST_PAIRS];
    for (size_t index = 0; index < columns.count; index++) {
        names[index] = columns.columns[index]->name;
        TRY(scatter_take_column(request, columns.columns[index], rows, figure, &values[index]));
        values[index] = figure_place_values(
            figure, &(PlotAxis){names[index], .kind = figure->x.kind}, values[index], rows.count);
    }
    PlotPoints points = {.count = rows.count, .rows = rows.rows};
    TRY(scatter_colour(request, request->color, figure, &points));
    chart_pairs(figure, values, names, columns.count, &points);
    counted_rows_note(request, false, figure);
    return STATUS_OK;
}

static Status draw_clustermap(const PlotRequest *request, Figure *figure) {
    ColumnList columns;
    bool named;
    TRY(plotted_columns(request, NULL, figure->arena, &columns, &named));
    counted_rows_note(request, false, figure);
    return clustermap_draw(request, &columns, figure);
}

const PlotKind data_plots[] = {
    {"scatter", draw_scatter}, {"histogram", draw_histogram},   {"box", draw_box},
    {"pairs", draw_pairs},     {"clustermap", draw_clustermap}, {0},
};
