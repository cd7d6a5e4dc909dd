#include "methods.h"

#include "base/sort.h"

#include <math.h>

static double clamp_correlation(double value) {
    return value > 1 ? 1 : value < -1 ? -1 : value;
}

/* Deviations are taken in units of the range, so that their squares stay representable. */
static void locate(const double *values, const double *weights, size_t count, double *mean,
                   double *per_range) {
    double sum = 0;
    double total = 0;
    double low = values[0];
    double high = values[0];
    for (size_t index = 0; index < count; index++) {
        const double weight = weights != NULL ? weights[index] : 1;
        sum += weight * (values[index] - values[0]);
        total += weight;
        low = values[index] < low ? values[index] : low;
        high = values[index] > high ? values[index] : high;
    }
    *mean = values[0] + sum / total;
    *per_range = 1 / (high - low);
}

double correlation_pearson(const double *first, const double *second, size_t count) {
    return correlation_weighted(first, second, NULL, count);
}

double correlation_weighted(const double *first, const double *second, const double *weights,
                            size_t count) {
    if (count < 2) {
        return NAN;
    }
    double means[2];
    double per_range[2];
    locate(first, weights, count, &means[0], &per_range[0]);
    locate(second, weights, count, &means[1], &per_range[1]);

    double first_squares = 0;
    double second_squares = 0;
    double products = 0;
    for (size_t index = 0; index < count; index++) {
        const double x = (first[index] - means[0]) * per_range[0];
        const double y = (second[index] - means[1]) * per_range[1];
        const double weight = weights != NULL ? weights[index] : 1;
        first_squares += weight * x * x;
        second_squares += weight * y * y;
        products += weight * x * y;
    }
    return clamp_correlation(products / sqrt(first_squares * second_squares));
}

Status correlation_ranks(const double *values, size_t count, double *ranks, Error *error) {
    SCRATCH(scratch);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, count);
    TRY(arena_check(scratch, error));
    TRY(sort_order(values, count, order, error));

    for (size_t begin = 0; begin < count;) {
        const double value = values[order[begin]];
        size_t end = begin + 1;
        while (end < count && values[order[end]] == value) {
            end++;
        }
        const double rank = isnan(value) ? value : (double)(begin + 1 + end) / 2;
        for (; begin < end; begin++) {
            ranks[order[begin]] = rank;
        }
    }
    return STATUS_OK;
}

void correlation_from_covariance(const Matrix *covariance) {
    for (size_t row = 0; row < covariance->rows; row++) {
        double *values = matrix_row(covariance, row);
        values[row] = values[row] > 0 ? sqrt(values[row]) : (double)NAN;
        for (size_t column = 0; column < row; column++) {
            const double spreads = values[row] * matrix_row(covariance, column)[column];
            values[column] = clamp_correlation(values[column] / spreads);
            matrix_row(covariance, column)[row] = values[column];
        }
    }

    for (size_t row = 0; row < covariance->rows; row++) {
        double *spread = matrix_row(covariance, row) + row;
        *spread = isfinite(*spread) ? 1 : (double)NAN;
    }
}
