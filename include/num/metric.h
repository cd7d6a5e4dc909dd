/* The distances between rows, exactly, in double precision.
 *
 * Searches compare surrogate distances (scikit-learn's term), which rise with the distance and are
 * cheaper: the sum of absolute differences for Manhattan, and of squared differences otherwise.
 * Cosine and correlation distances are half the surrogate between rows that metric_prepare has
 * brought to unit length.
 *
 * Those four are geometric: boxes and centroids bound them. The others are general. Each is its own
 * surrogate, passes over the cells that either row lacks, and is searched by measuring every pair.
 */
#pragma once

#include "num/matrix.h"

#include <math.h>

typedef enum Metric {
    METRIC_EUCLIDEAN,
    METRIC_MANHATTAN,
    METRIC_COSINE,
    METRIC_CORRELATION,

    /* Gower's (1971) on incomplete rows, which SCALE_GOWER has coded so that each answered feature
     * has one cell of at least 1/2, and otherwise zeros. On complete rows it is METRIC_MANHATTAN.
     */
    METRIC_GOWER,
    METRIC_JACCARD, /* of the cells that either row has other than 0, the share that one lacks */
    METRIC_PRECOMPUTED, /* the matrix is square and symmetric, and holds the distances */

    /* The first four, in their order, on the cells that two rows share. Sums are scaled up to all
     * the columns, as in R's dist (Dixon, 1979). */
    METRIC_SHARED_EUCLIDEAN,
    METRIC_SHARED_MANHATTAN,
    METRIC_SHARED_COSINE,
    METRIC_SHARED_CORRELATION,
} Metric;

/* Both in the order of Metric, and ended by NULL. Users choose among the first, up to
 * METRIC_PRECOMPUTED, and a model may hold any of the second. */
extern const char *const metric_names[];
extern const char *const metric_saved_names[];

static inline bool metric_is_general(Metric metric) {
    return metric >= METRIC_GOWER;
}

/* The metric that passes over missing cells as this one would, and the way back. */
static inline Metric metric_shared(Metric metric) {
    return metric_is_general(metric) ? metric : (Metric)(METRIC_SHARED_EUCLIDEAN + metric);
}

static inline Metric metric_unshared(Metric metric) {
    return metric >= METRIC_SHARED_EUCLIDEAN ? (Metric)(metric - METRIC_SHARED_EUCLIDEAN) : metric;
}

/* The metric itself, or metric_shared if any of these cells is missing. */
Metric metric_for_rows(Metric metric, const Matrix *matrix);

/* The rows that the functions below take. For Euclidean and Manhattan they are `matrix` itself.
 * Otherwise they have unit length and one more column, which is 1 only in a row that has no
 * direction (all zeros, or for correlation all equal): such rows lie at 0 from each other and at 1
 * from the rest. Fails if the values are too large or too small to be squared.
 *
 * A general metric also adds a column. It holds the distance between rows that share no cell, which
 * is the greatest that these rows allow; or for METRIC_PRECOMPUTED, the row's own column. */
MUST_CHECK Status metric_prepare(Metric metric, const Matrix *matrix, Arena *arena,
                                 Matrix *prepared, Task *task);

/* Marks the rows that have at least as many cells as the median row. Over shared cells a row with
 * few is near to many by chance, so only these can stand for others. Allocates as arena_allocate
 * does. */
bool *metric_mark_full_rows(const Matrix *matrix, Arena *arena);

/* The rows of `matrix` that are given, as metric_prepare takes them: precomputed distances lose the
 * other rows' columns too. Allocates as arena_allocate does. */
Matrix metric_take_rows(Metric metric, Arena *arena, const Matrix *matrix, const uint32_t *rows,
                        size_t count);

/* Under any metric, the distances of a panel (num/panel.h) from each of the rows from `begin` to
 * before `end`, PANEL_LANES to a row. They differ from metric_distance only by rounding. */
void metric_measure_panel(Metric metric, const double *panel, const Matrix *prepared, size_t begin,
                          size_t end, double *distances);

double metric_general_distance(Metric metric, const double *first, const double *second,
                               size_t columns);

/* The same bits on every processor, whichever row comes first. */
static inline double metric_surrogate(Metric metric, const double *first, const double *second,
                                      size_t columns) {
    if (metric_is_general(metric)) {
        return metric_general_distance(metric, first, second, columns);
    }
    typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
    Pair low = {0};
    Pair high = {0};
    double rest = 0;
    size_t column = 0;

    if (metric == METRIC_MANHATTAN) {
        for (; column + 2 <= columns; column += 2) {
            rest +=
                fabs(first[column] - second[column]) + fabs(first[column + 1] - second[column + 1]);
        }
        return column < columns ? rest + fabs(first[column] - second[column]) : rest;
    }

    /* Four running sums, so that an addition need not wait for the one before. */
    for (; column + 4 <= columns; column += 4) {
        const Pair near = *(const Pair *)(first + column) - *(const Pair *)(second + column);
        const Pair far = *(const Pair *)(first + column + 2) - *(const Pair *)(second + column + 2);
        low += near * near;
        high += far * far;
    }
    for (; column < columns; column++) {
        rest += (first[column] - second[column]) * (first[column] - second[column]);
    }
    low += high;
    return (low[0] + low[1]) + rest;
}

static inline double metric_squared_distance(const double *first, const double *second,
                                             size_t columns) {
    return metric_surrogate(METRIC_EUCLIDEAN, first, second, columns);
}

static inline bool metric_is_own_surrogate(Metric metric) {
    return metric == METRIC_MANHATTAN || metric_is_general(metric);
}

static inline double metric_from_surrogate(Metric metric, double surrogate) {
    return metric == METRIC_EUCLIDEAN        ? sqrt(surrogate)
           : metric_is_own_surrogate(metric) ? surrogate
                                             : surrogate / 2;
}

static inline double metric_to_surrogate(Metric metric, double distance) {
    if (metric == METRIC_EUCLIDEAN) {
        return distance * distance;
    }
    return metric_is_own_surrogate(metric) ? distance : 2 * distance;
}

static inline double metric_distance(Metric metric, const double *first, const double *second,
                                     size_t columns) {
    return metric_from_surrogate(metric, metric_surrogate(metric, first, second, columns));
}
