#include "jitter.h"

#include "base/random.h"

#include <math.h>

enum {
    MOST_STEPS = 11,
    FEWEST_ROWS_PER_CROSSING = 2,
};

/* Leaves a clear lane between neighbouring answers. */
static const double widest_shift = 0.3;

/* How many whole numbers the values span, or 0 if they are many or not whole. */
static size_t count_steps(PlotSeries series, size_t count) {
    double low = (double)INFINITY;
    double high = -(double)INFINITY;
    for (size_t index = 0; index < count; index++) {
        const double value = plot_series_at(series, index);
        low = value < low ? value : low;
        high = value > high ? value : high;
        if (high - low >= MOST_STEPS || value > floor(value)) {
            return 0;
        }
    }
    return high > low ? (size_t)(high - low) + 1 : 0;
}

/* A row keeps its place whichever others are shown. The sum of two draws thins towards its edges,
 * so that a pile of more rows also looks larger. */
static PlotSeries spread(const PlotPoints *points, PlotSeries series, uint64_t axis, Arena *arena) {
    double *values = ARENA_ARRAY(arena, double, points->count);
    for (size_t index = 0; values != NULL && index < points->count; index++) {
        const uint64_t bits = random_derive(axis, points->rows[index]);
        const double shift = (double)((bits >> 32) + (bits & UINT32_MAX)) * 0x1p-32 - 1;
        values[index] = plot_series_at(series, index) + widest_shift * shift;
    }
    return (PlotSeries){.values = values};
}

void jitter_tied_points(PlotPoints *points, Figure *figure) {
    const size_t crossings =
        count_steps(points->x, points->count) * count_steps(points->y, points->count);
    if (crossings == 0 || points->count < FEWEST_ROWS_PER_CROSSING * crossings) {
        return;
    }
    points->exact[0] = points->x;
    points->exact[1] = points->y;
    points->x = spread(points, points->x, 0, figure->arena);
    points->y = spread(points, points->y, 1, figure->arena);
    figure->x.whole = true;
    figure->y.whole = true;
    figure_add_note(figure, "tied rows are spread out a little");
}
