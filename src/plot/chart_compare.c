/* Charts that compare named things: bars and heat maps. */
#include "plot/charts.h"

#include "base/macros.h"
#include "base/number.h"
#include "layer.h"

enum {
    MOST_LABELLED_BARS = 30
};

/* Of the space between names. Just under two thirds leaves a gap on any number of cells. */
static const double BAR_THICKNESS = 0.66;

/* About three digits of the largest value, and the same places for the others. */
static NumberText value_text(const BarChart *bars, double value) {
    const Range range = range_of_series((PlotSeries){bars->values, 1}, bars->count);
    const double largest = fmax(-range.low, range.high);
    bool whole = true;
    for (size_t index = 0; index < bars->count; index++) {
        whole &= bars->values[index] == round(bars->values[index]);
    }
    if (largest >= 1e9 || largest < 0.05) {
        return number_brief(value);
    }
    return number_fixed(value, whole || largest >= 100 ? 0 : largest >= 10 ? 1 : 2);
}

static void add_series(Figure *figure, const BarChart *bars, size_t series) {
    const bool several = bars->series_count > 1;
    const bool labelled = !several && bars->count <= MOST_LABELLED_BARS;

    for (size_t index = 0; index < bars->count; index++) {
        const double value = bars->values[series * bars->count + index];
        const NumberText label = labelled ? value_text(bars, value) : (NumberText){""};
        PlotBar bar = {.y0 = (double)index - BAR_THICKNESS / 2,
                       .y1 = (double)index + BAR_THICKNESS / 2,
                       .x1 = value,
                       .horizontal = true,
                       .label = labelled ? label.text : NULL};

        if (bars->colouring == BARS_BY_SIGN) {
            bar.ink = value < 0 ? INK_NEGATIVE : INK_POSITIVE;
        } else if (bars->colouring == BARS_BY_NAME) {
            bar.group = index + 1;
        } else if (several) {
            bar.group = series + 1;
        }
        figure_add_bar(figure, &bar);
    }
}

void chart_bars(Figure *figure, const BarChart *bars) {
    figure_name_axis(figure, &figure->y, bars->names, bars->count);
    figure->y.optional = bars->optional;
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
    figure_add_heat(figure, heat);
}
