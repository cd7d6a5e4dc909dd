/* The distance tile in double precision, for *_kernel.c files whose sums must be exact: the
 * surrogates between EXACT_ROWS rows and EXACT_WIDTH of a panel's lanes (num/panel.h). They differ
 * from metric_surrogate only by the order of rounding. */
#pragma once

#include "num/metric.h"
#include "num/panel.h"
#include "num/vector.h"

enum {
    EXACT_ROWS = 4,
    EXACT_VECTORS = 2,
};

#define EXACT_WIDTH (EXACT_VECTORS * DOUBLE_LANES)

typedef struct ExactTile {
    Doubles surrogates[EXACT_ROWS][EXACT_VECTORS];
} ExactTile;

VECTOR_INLINE Doubles exact_add_term(Doubles surrogate, Doubles difference, Metric metric) {
    return surrogate +
           (metric == METRIC_MANHATTAN ? doubles_abs(difference) : difference * difference);
}

/* exact_tile's part for general metrics, in metric_kernel.c. */
void KERNEL_NAME(exact_general_tile)(const double *const rows[EXACT_ROWS], const double *lanes,
                                     size_t columns, Metric metric, ExactTile *tile);

/* `lanes` points into a panel, at the first lane wanted. Give a constant for the metric. */
VECTOR_INLINE ExactTile exact_tile(const double *const rows[EXACT_ROWS], const double *lanes,
                                   size_t columns, Metric metric) {
    if (metric_is_general(metric)) {
        ExactTile general;
        KERNEL_NAME(exact_general_tile)(rows, lanes, columns, metric, &general);
        return general;
    }
    ExactTile tile = {0};
    for (size_t column = 0; column < columns; column++, lanes += PANEL_LANES) {
        VECTOR_UNROLL
        for (size_t item = 0; item < (size_t)EXACT_ROWS * EXACT_VECTORS; item++) {
            const size_t row = item / EXACT_VECTORS;
            const size_t vector = item % EXACT_VECTORS;
            const Doubles difference =
                doubles_load(lanes + vector * DOUBLE_LANES) - rows[row][column];
            tile.surrogates[row][vector] =
                exact_add_term(tile.surrogates[row][vector], difference, metric);
        }
    }
    return tile;
}

/* Rows `first` onwards of a matrix. Those from `end` on repeat the last. */
VECTOR_INLINE void exact_rows(const Matrix *matrix, size_t first, size_t end,
                              const double *rows[EXACT_ROWS]) {
    VECTOR_UNROLL
    for (size_t row = 0; row < EXACT_ROWS; row++) {
        rows[row] = matrix_row(matrix, first + row < end ? first + row : end - 1);
    }
}

/* As metric_from_surrogate. */
VECTOR_INLINE Doubles exact_distances(Doubles surrogates, Metric metric) {
    return metric == METRIC_EUCLIDEAN        ? doubles_sqrt(surrogates)
           : metric_is_own_surrogate(metric) ? surrogates
                                             : surrogates * 0.5;
}

/* Calls an inline function, whose last parameter is the metric, with a constant for a
 * geometric one. Cosine and correlation distances are alike once the rows are prepared. */
#define EXACT_SPECIALISE(metric, function, ...)                                                    \
    (metric_is_general(metric)      ? function(__VA_ARGS__, metric)                                \
     : (metric) == METRIC_EUCLIDEAN ? function(__VA_ARGS__, METRIC_EUCLIDEAN)                      \
     : (metric) == METRIC_MANHATTAN ? function(__VA_ARGS__, METRIC_MANHATTAN)                      \
                                    : function(__VA_ARGS__, METRIC_COSINE))
