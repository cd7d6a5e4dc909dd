/* L-Mode: the density of the scores on one factor, which has two peaks if there are two classes. */
#include "base/elementary.h"
#include "curves.h"
#include "num/algebra.h"
#include "num/correlation.h"

#include <math.h>

enum {
    FACTOR_STEPS = 30,
    DENSITY_BINS = 400,
    WIDEST_BANDWIDTHS = 6,
};

/* One step of the power method, from a vector of length 1. Returns the eigenvalue so far. */
static double power_step(const Matrix *matrix, double *vector, double *image) {
    algebra_apply(matrix, vector, image);
    const double length = sqrt(algebra_dot(image, image, matrix->rows));
    for (size_t row = 0; length > 0 && row < matrix->rows; row++) {
        vector[row] = image[row] / length;
    }
    return length;
}

/* Weights in proportion to the loadings on one factor, found by principal axes. */
static Status factor_weights(const Matrix *indicators, double *weights, Task *task) {
    const size_t columns = indicators->columns;
    SCRATCH(scratch);
    double *image = ARENA_ARRAY(scratch, double, columns);
    TRY(arena_check(scratch, &task->error));
    Matrix reduced;
    TRY(algebra_covariance(indicators, NULL, scratch, &reduced, task));
    correlation_from_covariance(&reduced);

    for (size_t column = 0; column < columns; column++) {
        weights[column] = 1 / sqrt((double)columns);
    }
    for (size_t step = 0; step < FACTOR_STEPS; step++) {
        const double value = power_step(&reduced, weights, image);
        for (size_t column = 0; column < columns; column++) {
            matrix_row(&reduced, column)[column] =
                fmin(1, value * weights[column] * weights[column]);
        }
    }
    return STATUS_OK;
}

/* A normal kernel with Silverman's bandwidth, over scores that are first counted in narrow bins. */
static void estimate_density(const Matrix *scores, double *curve) {
    const double count = (double)scores->rows;
    const double spread = sqrt(algebra_dot(scores->values, scores->values, scores->rows) / count);
    const double bandwidth = 0.9 * real_pow(count, -0.2);
    const double bin_width = 2 * (TAXOMETRIC_WIDEST_SCORE + 1) / DENSITY_BINS;

    double bins[DENSITY_BINS] = {0};
    for (size_t row = 0; spread > 0 && row < scores->rows; row++) {
        const double bin = scores->values[row] / spread / bin_width + DENSITY_BINS / 2.0;
        if (bin >= 0 && bin < DENSITY_BINS) {
            bins[(size_t)bin]++;
        }
    }
    for (size_t point = 0; point < TAXOMETRIC_POINTS; point++) {
        const double place = taxometric_lmode_place(point);
        for (size_t bin = 0; bin < DENSITY_BINS; bin++) {
            const double away =
                (((double)bin + 0.5 - DENSITY_BINS / 2.0) * bin_width - place) / bandwidth;
            if (fabs(away) < WIDEST_BANDWIDTHS) {
                curve[point] += bins[bin] * real_exp(-away * away / 2);
            }
        }
        curve[point] /= count * bandwidth * sqrt(2 * M_PI);
    }
}

double taxometric_lmode_place(size_t point) {
    return TAXOMETRIC_WIDEST_SCORE * (2 * (double)point / (TAXOMETRIC_POINTS - 1) - 1);
}

Status taxometric_lmode(const Matrix *indicators, double *curve, Task *task) {
    SCRATCH(scratch);
    const Matrix scores = matrix_create(scratch, indicators->rows, 1);
    double *weights = ARENA_ARRAY(scratch, double, indicators->columns);
    TRY(arena_check(scratch, &task->error));

    TRY(factor_weights(indicators, weights, task));
    algebra_apply(indicators, weights, scores.values);
    estimate_density(&scores, curve);
    return STATUS_OK;
}
