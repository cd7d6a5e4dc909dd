/* The distances between rows, exactly, in double precision.
 *
 * Searches compare surrogate distances (scikit-learn's term), which rise with the distance and are
 * cheaper: the sum of absolute differences for Manhattan, and of squared differences otherwise.
 * Cosine and correlation distances are half the surrogate between rows that metric_prepare has
 * brought to unit length. */
#pragma once

#include "num/matrix.h"

#include <math.h>

typedef enum Metric {
    METRIC_EUCLIDEAN,
    METRIC_MANHATTAN,
    METRIC_COSINE,
    METRIC_CORRELATION,
} Metric;

/* In the order of Metric, and ended by NULL. */
extern const char *const metric_names[];

/* The rows that the functions below take. For Euclidean and Manhattan they are `matrix` itself.
 * Otherwise they have unit length and one more column, which is 1 only in a row that has no
 * direction (all zeros, or for correlation all equal): such rows lie at 0 from each other and at 1
 * from the rest. Fails if the values are too large or too small to be squared. */
MUST_CHECK Status metric_prepare(Metric metric, const Matrix *matrix, Arena *arena,
                                 Matrix *prepared, Error *error);

/* The same bits on every processor, whichever row comes first. */
static inline double metric_surrogate(Metric metric, const double *first, const double *second,
                                      size_t columns) {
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

static inline double metric_from_surrogate(Metric metric, double surrogate) {
    return metric == METRIC_EUCLIDEAN   ? sqrt(surrogate)
           : metric == METRIC_MANHATTAN ? surrogate
                                        : surrogate / 2;
}

static inline double metric_to_surrogate(Metric metric, double distance) {
    if (metric == METRIC_EUCLIDEAN) {
        return distance * distance;
    }
    return metric == METRIC_MANHATTAN ? distance : 2 * distance;
}

static inline double metric_distance(Metric metric, const double *first, const double *second,
                                     size_t columns) {
    return metric_from_surrogate(metric, metric_surrogate(metric, first, second, columns));
}
