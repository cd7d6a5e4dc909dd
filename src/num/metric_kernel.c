/* A general metric is a few sums over the cells that two rows share, and a formula on those sums.
 * Both are written once, for vectors whose lanes are either different pairs of rows or different
 * columns of one pair. Each gives the same bits whichever row comes first. */
#include "metric_kernel.h"

#include "num/tile_exact.h"

/* Below this share of its sum of squares, a row's variance is rounding. */
static const double least_spread = 1e-12;

typedef enum Sum {
    SUM_DIFFERENCES, /* absolute or squared; for Jaccard, the cells that only one row has */
    SUM_SHARED,      /* the cells or features that count */
    SUM_FIRST,
    SUM_SECOND,
    SUM_FIRST_SQUARES,
    SUM_SECOND_SQUARES,
    SUMS,
} Sum;

VECTOR_INLINE Doubles where(Longs mask, Doubles values) {
    return (Doubles)(mask & (Longs)values);
}

VECTOR_INLINE bool is_angular(Metric metric) {
    return metric == METRIC_SHARED_COSINE || metric == METRIC_SHARED_CORRELATION;
}

/* A maximum with 0 turns NaN into 0 in one instruction, where a mask would take two or three. */
VECTOR_INLINE void add_cells(Doubles sums[SUMS], Doubles first, Doubles second, Metric metric) {
    const bool squared = metric == METRIC_SHARED_EUCLIDEAN || is_angular(metric);
    const Doubles difference = first - second;
    const Doubles term = squared ? difference * difference : doubles_abs(difference);
    const Longs shared = term >= 0;
    sums[SUM_DIFFERENCES] += doubles_max(term, (Doubles){0});

    if (metric == METRIC_GOWER) {
        sums[SUM_FIRST] += where(shared & (first != 0), doubles_splat(1));
        sums[SUM_SECOND] += where(shared & (second != 0), doubles_splat(1));
        return;
    }
    const Doubles counted =
        metric == METRIC_JACCARD ? doubles_max(first, second) : doubles_splat(1);
    sums[SUM_SHARED] += where(shared, counted);

    if (metric == METRIC_SHARED_CORRELATION) {
        sums[SUM_FIRST] += where(shared, first);
        sums[SUM_SECOND] += where(shared, second);
    }
    if (is_angular(metric)) {
        sums[SUM_FIRST_SQUARES] += where(shared, first * first);
        sums[SUM_SECOND_SQUARES] += where(shared, second * second);
    }
}

/* 1 minus the cosine, by the law of cosines. Without two directions it is 1, or 0 for equal rows.
 */
VECTOR_INLINE Doubles angular_distances(const Doubles sums[SUMS]) {
    const Doubles count = sums[SUM_SHARED];
    const Doubles shift = sums[SUM_FIRST] - sums[SUM_SECOND];
    const Doubles first = sums[SUM_FIRST_SQUARES] - sums[SUM_FIRST] * sums[SUM_FIRST] / count;
    const Doubles second = sums[SUM_SECOND_SQUARES] - sums[SUM_SECOND] * sums[SUM_SECOND] / count;
    const Doubles apart = sums[SUM_DIFFERENCES] - shift * shift / count;
    const Doubles lengths = 2 * (doubles_sqrt(first) * doubles_sqrt(second));

    const Longs defined = (first > least_spread * sums[SUM_FIRST_SQUARES]) &
                          (second > least_spread * sums[SUM_SECOND_SQUARES]);
    const Doubles distances = doubles_max(1 - ((first + second) - apart) / lengths, (Doubles){0});
    return where(sums[SUM_DIFFERENCES] > 0, doubles_select(defined, distances, doubles_splat(1)));
}

VECTOR_INLINE Doubles finish(const Doubles sums[SUMS], Doubles farthest, size_t cells,
                             Metric metric) {
    /* Under Gower's each row counts the shared features, and a new row may count too few: a
     * number of its own can be coded as 0. */
    const Doubles shared =
        metric == METRIC_GOWER ? doubles_max(sums[SUM_FIRST], sums[SUM_SECOND]) : sums[SUM_SHARED];
    const Doubles mean = sums[SUM_DIFFERENCES] / shared;
    const Doubles distances = is_angular(metric) ? angular_distances(sums)
                              : metric == METRIC_SHARED_EUCLIDEAN
                                  ? doubles_sqrt(mean * (double)cells)
                              : metric == METRIC_SHARED_MANHATTAN ? mean * (double)cells
                                                                  : mean;
    return doubles_select(shared > 0, distances, farthest);
}

VECTOR_INLINE void tile_as(const double *const rows[EXACT_ROWS], const double *lanes, size_t cells,
                           ExactTile *tile, Metric metric) {
    for (size_t vector = 0; vector < EXACT_VECTORS; vector++, lanes += DOUBLE_LANES) {
        Doubles sums[EXACT_ROWS][SUMS] = {0};
        for (size_t column = 0; column < cells; column++) {
            const Doubles others = doubles_load(lanes + column * PANEL_LANES);
            VECTOR_UNROLL
            for (size_t row = 0; row < EXACT_ROWS; row++) {
                add_cells(sums[row], doubles_splat(rows[row][column]), others, metric);
            }
        }
        VECTOR_UNROLL
        for (size_t row = 0; row < EXACT_ROWS; row++) {
            const Doubles farthest = doubles_max(doubles_splat(rows[row][cells]),
                                                 doubles_load(lanes + cells * PANEL_LANES));
            tile->surrogates[row][vector] = finish(sums[row], farthest, cells, metric);
        }
    }
}

/* The last span is filled up with missing cells, which add nothing. */
VECTOR_INLINE Doubles load_cells(const double *row, size_t column, size_t cells) {
    if (column + DOUBLE_LANES <= cells) {
        return doubles_load(row + column);
    }
    Doubles values = doubles_splat((double)NAN);
    for (size_t lane = 0; column + lane < cells; lane++) {
        values[lane] = row[column + lane];
    }
    return values;
}

VECTOR_INLINE double pair_as(const double *first, const double *second, size_t cells,
                             Metric metric) {
    Doubles parts[VECTOR_PARTS][SUMS] = {0};
    for (size_t span = 0; span < cells; span += DOUBLE_SPAN) {
        VECTOR_UNROLL
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            const size_t column = span + part * DOUBLE_LANES;
            add_cells(parts[part], load_cells(first, column, cells),
                      load_cells(second, column, cells), metric);
        }
    }

    Doubles sums[SUMS];
    VECTOR_UNROLL
    for (size_t sum = 0; sum < SUMS; sum++) {
        Doubles span[VECTOR_PARTS];
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            span[part] = parts[part][sum];
        }
        sums[sum] = doubles_splat(doubles_total(span));
    }
    const Doubles farthest = doubles_max(doubles_splat(first[cells]), doubles_splat(second[cells]));
    return finish(sums, farthest, cells, metric)[0];
}

#define SPECIALISE(metric, function, ...)                                                          \
    ((metric) == METRIC_GOWER              ? function(__VA_ARGS__, METRIC_GOWER)                   \
     : (metric) == METRIC_JACCARD          ? function(__VA_ARGS__, METRIC_JACCARD)                 \
     : (metric) == METRIC_SHARED_EUCLIDEAN ? function(__VA_ARGS__, METRIC_SHARED_EUCLIDEAN)        \
     : (metric) == METRIC_SHARED_MANHATTAN ? function(__VA_ARGS__, METRIC_SHARED_MANHATTAN)        \
     : (metric) == METRIC_SHARED_COSINE    ? function(__VA_ARGS__, METRIC_SHARED_COSINE)           \
                                           : function(__VA_ARGS__, METRIC_SHARED_CORRELATION))

void KERNEL_NAME(exact_general_tile)(const double *const rows[EXACT_ROWS], const double *lanes,
                                     size_t columns, Metric metric, ExactTile *tile) {
    if (metric != METRIC_PRECOMPUTED) {
        SPECIALISE(metric, tile_as, rows, lanes, columns - 1, tile);
        return;
    }
    for (size_t row = 0; row < EXACT_ROWS; row++) {
        memcpy(tile->surrogates[row], lanes + (size_t)rows[row][columns - 1] * PANEL_LANES,
               sizeof tile->surrogates[row]);
    }
}

static double measure_pair(Metric metric, const double *first, const double *second,
                           size_t columns) {
    return metric == METRIC_PRECOMPUTED ? first[(size_t)second[columns - 1]]
                                        : SPECIALISE(metric, pair_as, first, second, columns - 1);
}

VECTOR_INLINE void panel_as(const double *panel, const Matrix *prepared, size_t begin, size_t end,
                            double *distances, Metric metric) {
    for (size_t first = begin; first < end; first += EXACT_ROWS) {
        const double *rows[EXACT_ROWS];
        exact_rows(prepared, first, end, rows);

        for (size_t lane = 0; lane < PANEL_LANES; lane += EXACT_WIDTH) {
            const ExactTile tile = exact_tile(rows, panel + lane, prepared->columns, metric);
            for (size_t row = 0; row < EXACT_ROWS && first + row < end; row++) {
                double *line = distances + (first + row - begin) * PANEL_LANES + lane;
                VECTOR_UNROLL
                for (size_t vector = 0; vector < EXACT_VECTORS; vector++) {
                    doubles_store(line + vector * DOUBLE_LANES,
                                  exact_distances(tile.surrogates[row][vector], metric));
                }
            }
        }
    }
}

static void measure_panel(Metric metric, const double *panel, const Matrix *prepared, size_t begin,
                          size_t end, double *distances) {
    EXACT_SPECIALISE(metric, panel_as, panel, prepared, begin, end, distances);
}

const MetricKernels KERNEL_NAME(metric_kernels) = {.pair = measure_pair, .panel = measure_panel};
