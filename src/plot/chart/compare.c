/* Charts that compare named things: bars and heat maps. */
#include "plot/charts.h"

#include "../layout/axes/axis_names.h"
#include "../marks/list.h"
#include "base/macros.h"

/* About three digits of the largest value, and the same places for the others. */
static int label_places(const double *values, size_t count, Range range) {
    const double largest = fmax(-range.low, range.high);
    bool whole = true;
    for (size_t index = 0; index < count; index++) {
        whole &= values[index] == round(values[index]);
    }
    if (largest >= 1e9 || largest < 0.05) {
        return -1;
    }
    return whole || largest >= 100 ? 0 : largest >= 10 ? 1 : 2;
}

static void add_series(Figure *figure, const BarChart *bars, size_t series) {
    const double *values =
        ARENA_COPY(figure->arena, double, bars->values + series * bars->count, bars->count);
    if (values == NULL) {
        return;
    }
    const Range range = range_of_series((PlotSeries){values, 1}, bars->count);
    const PlotLayer layer = {.kind = LAYER_BARS,
                             .extent = {range, RANGE_EMPTY, RANGE_EMPTY},
                             .bars = {values, bars->colouring,
                                      bars->series_count > 1 ? series + 1 : 0,
                                      label_places(values, bars->count, range)}};
    figure_add_layer(figure, &layer);
}

/* Ranks the rows and the columns of a table by their largest values, whatever the sign. In a table
 * of each against each, what a name has with itself says nothing. */
static void rank_table(Figure *figure, const PlotHeat *table, bool mirrored, PlotAxis *rows,
                       PlotAxis *columns) {
    SCRATCH(scratch);
    double *in_rows = ARENA_ARRAY(scratch, double, table->rows);
    double *in_columns = ARENA_ARRAY(scratch, double, table->columns);
    figure_check_scratch(figure, scratch);
    if (in_rows == NULL || in_columns == NULL) {
        return;
    }

    for (size_t row = 0; row < table->rows; row++) {
        for (size_t column = 0; column < table->columns; column++) {
            const double size =
                mirrored && row == column ? 0 : fabs(table->values[row * table->columns + column]);
            in_rows[row] = size > in_rows[row] ? size : in_rows[row];
            in_columns[column] = size > in_columns[column] ? size : in_columns[column];
        }
    }
    if (!table->rows_ranked) {
        rows->ranking = list_ranking(figure, in_rows, table->rows);
    }
    if (!table->columns_ranked) {
        columns->ranking =
            mirrored ? rows->ranking : list_ranking(figure, in_columns, table->columns);
    }
}

void chart_bars(Figure *figure, const BarChart *bars) {
    figure_name_axis(figure, &figure->y, bars->names, bars->count);
    if (bars->optional) {
        const PlotHeat table = {size_max(bars->series_count, 1), bars->count, bars->values,
                                .rows_ranked = true};
        rank_table(figure, &table, false, NULL, &figure->y);
    }
    figure->x.from_zero = true;
    if (figure->x.label == NULL) {
        figure->x.label = arena_optional_text(figure->arena, bars->value_label);
    }
    if (bars->series_count <= 1) {
        add_series(figure, bars, 0);
        return;
    }

    Range range = range_of_series((PlotSeries){bars->values, 1}, bars->series_count * bars->count);
    range_include(&range, 0);
    range_include(&range, figure->x.low);
    range_include(&range, figure->x.high);
    for (size_t series = 0; series < bars->series_count; series++) {
        Figure panel = {.arena = figure->arena, .x = figure->x, .y = figure->y};
        panel.title = bars->series_names != NULL
                          ? arena_text(panel.arena, bars->series_names[series])
                          : arena_format(panel.arena, "%zu", series + 1);
        panel.x.low = range.low;
        panel.x.high = range.high;
        add_series(&panel, bars, series);
        figure_add_panel(figure, &panel);
    }
    figure->shared_axes = true;
}

void chart_heat_map(Figure *figure, const PlotHeat *heat, const char *const *row_names,
                    const char *const *column_names) {
    figure_name_axis(figure, &figure->y, row_names, heat->rows);
    figure_name_axis(figure, &figure->x, column_names, heat->columns);
    figure->y.hidden = row_names == NULL;
    figure->x.hidden = column_names == NULL;
    figure->y.reversed = true;
    if (row_names != NULL || column_names != NULL) {
        rank_table(figure, heat, axis_names_repeat(figure), &figure->y, &figure->x);
    }
    figure_add_heat(figure, heat);
}
