/* Histograms, alone and on the diagonal of pairs. */
#include "plot/charts.h"

#include "../layout/axes/scale.h"
#include "base/macros.h"
#include "ranked.h"

enum {
    MOST_BINS = 48,
    PAIR_BINS = 16,
    QUARTILE_SAMPLE = 4096,
    MOST_STACKED = 64, /* groups; beyond that a histogram is not divided */
};

typedef struct Bins {
    double low;
    double width;
    size_t count;
    bool discrete; /* each holds one whole number */
} Bins;

/* Twice the interquartile range over the cube root of n, but no fewer bins than Sturges's rule. */
static double usual_bin_width(Figure *figure, PlotSeries values, size_t count, double span) {
    SCRATCH(scratch);
    const size_t skip = count / QUARTILE_SAMPLE + 1;
    const PlotSeries sample = {values.values, size_max(values.stride, 1) * skip};
    const double widest = span / (log2((double)count) + 1);

    Ranked ranked;
    const bool made = ranked_make(sample, count / skip, &(PlotGroups){0}, scratch, &ranked);
    const double spread =
        made && ranked_size(&ranked, 0) > 0
            ? ranked_quantile(&ranked, 0, 0.75) - ranked_quantile(&ranked, 0, 0.25)
            : 0;
    figure_check_scratch(figure, scratch);

    const double width = spread > 0 ? fmin(2 * spread / cbrt((double)count), widest) : widest;
    return fmax(scale_round_step(width * 0.6), scale_round_step(span / MOST_BINS));
}

static Bins choose_bins(Figure *figure, PlotSeries values, size_t count, Range range,
                        size_t wanted) {
    const Range wide = range_widened(range);
    const double span = wide.high - wide.low;
    if (wanted > 0) {
        return (Bins){wide.low, span / (double)wanted, wanted, false};
    }

    bool whole = figure->x.kind != AXIS_LOG && fmax(-range.low, range.high) < 1e12;
    for (size_t index = 0; whole && index < count; index++) {
        const double value = plot_series_at(values, index);
        whole = !plot_is_drawable(value) || value == (double)(int64_t)value;
    }
    if (whole && range.high - range.low <= 24) {
        return (Bins){range.low - 0.5, 1, (size_t)(range.high - range.low) + 1, true};
    }
    double width = scale_round_step(usual_bin_width(figure, values, count, span));
    width = whole ? fmax(width, 1) : width;
    const double low = floor(wide.low / width + 1e-9) * width;
    return (Bins){low, width, (size_t)((wide.high - low) / width + 1e-9) + 1, false};
}

static void add_stacks(Figure *figure, const Bins *bins, const double *counts,
                       const PlotGroups *groups) {
    const size_t layers = groups->count + 1;
    const double gap = bins->discrete ? 0.12 : 0;

    for (size_t bin = 0; bin < bins->count; bin++) {
        PlotBar bar = {.x0 = bins->low + ((double)bin + gap) * bins->width,
                       .x1 = bins->low + ((double)bin + 1 - gap) * bins->width,
                       .ink = groups->labels != NULL ? INK_NOISE : INK_PRIMARY};
        for (size_t place = 1; place <= layers; place++) {
            bar.group = place % layers;
            bar.y0 = bar.y1;
            bar.y1 += counts[bin * layers + bar.group];
            if (bar.y1 > bar.y0) {
                figure_add_bar(figure, &bar);
            }
        }
    }
}

/* `range` is that of the values. */
static void add_histogram(Figure *figure, PlotSeries values, const double *weights, size_t count,
                          Range range, const PlotGroups *groups, size_t bins) {
    const PlotGroups stacks =
        groups_or_none(groups != NULL && groups->count <= MOST_STACKED ? groups : NULL);
    figure->y.label = figure->y.label != NULL ? figure->y.label : "rows";
    figure->y.whole = true;
    figure->y.from_zero = true;
    if (range.low > range.high) {
        return;
    }
    const Bins chosen = choose_bins(figure, values, count, range, bins);
    const size_t layers = stacks.count + 1;
    double *counts = ARENA_ARRAY(figure->arena, double, chosen.count *layers);
    double *totals = ARENA_ARRAY(figure->arena, double, layers);
    if (counts == NULL || totals == NULL) {
        return;
    }

    /* The allowance keeps a value such as 0.3 in the bin that starts there. */
    const double gain = 1 / chosen.width;
    for (size_t index = 0; index < count; index++) {
        const double value = plot_series_at(values, index);
        if (plot_is_drawable(value)) {
            const int64_t position = (int64_t)((value - chosen.low) * gain + 1e-9);
            const size_t bin = position > 0 ? size_min((size_t)position, chosen.count - 1) : 0;
            counts[bin * layers + groups_at(&stacks, index)] +=
                weights != NULL ? weights[index] : 1;
        }
    }
    for (size_t place = 0; place < chosen.count * layers; place++) {
        totals[place % layers] += counts[place];
    }

    figure->x.whole = chosen.discrete;
    add_stacks(figure, &chosen, counts, &stacks);
    figure_list_totals(figure, &stacks, totals);
}

void chart_weighted_histogram(Figure *figure, PlotSeries values, const double *weights,
                              size_t count, const PlotGroups *groups) {
    add_histogram(figure, values, weights, count, range_of_series(values, count), groups, 0);
}

void chart_histogram(Figure *figure, PlotSeries values, size_t count, const PlotGroups *groups) {
    chart_weighted_histogram(figure, values, NULL, count, groups);
}

static PlotAxis pair_axis(const char *name, Range range, Arena *arena) {
    const Range wide = range_widened(range);
    return (PlotAxis){.label = arena_text(arena, name), .low = wide.low, .high = wide.high};
}

void chart_pairs(Figure *figure, const PlotSeries *columns, const char *const *names, size_t count,
                 const PlotPoints *points) {
    Arena *arena = figure->arena;
    Range *ranges = ARENA_ARRAY(arena, Range, count);
    CloudLayer cloud = cloud_describe(points, arena);
    cloud.points.z = (PlotSeries){0};
    cloud.points.labels = NULL;

    for (size_t row = 0; ranges != NULL && row < count; row++) {
        ranges[row] = range_of_series(columns[row], points->count);
        for (size_t column = 0; column < count; column++) {
            Figure panel = {.arena = arena};
            if (column <= row) {
                panel.x = pair_axis(names[column], ranges[column], arena);
            }
            if (column < row) {
                cloud.points.x = columns[column];
                cloud.points.y = columns[row];
                panel.y = pair_axis(names[row], ranges[row], arena);
                figure_add_cloud(&panel, &cloud,
                                 (Range[]){ranges[column], ranges[row], RANGE_EMPTY});
            } else if (column == row) {
                panel.y = (PlotAxis){.label = panel.x.label, .hidden = true};
                add_histogram(&panel, columns[row], NULL, points->count, ranges[row],
                              &points->groups, PAIR_BINS);
                panel.key_count = 0; /* the clouds have the legend, be it of groups or a shade */
            }
            panel.x.kind = panel.y.kind = figure->x.kind;
            figure_add_panel(figure, &panel);
        }
    }
    figure->panel_columns = count;
    figure->shared_axes = true;
    figure->paired = true;
}
