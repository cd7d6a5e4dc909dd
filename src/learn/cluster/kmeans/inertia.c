#include "learn/cluster/inertia.h"

/* Welford's update, which needs one pass and loses nothing to an offset. Each gives what a row adds
 * to the sum of squares, for each unit of its weight. */
static double add_complete_row(const double *values, size_t columns, double weight, double *means,
                               double *mass) {
    *mass += weight;
    const double share = weight / *mass;
    double squares = 0;
    for (size_t column = 0; column < columns; column++) {
        const double deviation = values[column] - means[column];
        means[column] += deviation * share;
        squares += deviation * deviation;
    }
    return squares * (1 - share);
}

static double add_incomplete_row(const double *values, size_t columns, double weight, double *means,
                                 double *masses) {
    double squares = 0;
    for (size_t column = 0; column < columns; column++) {
        if (!isnan(values[column])) {
            squares +=
                add_complete_row(values + column, 1, weight, means + column, masses + column);
        }
    }
    return squares;
}

Status inertia_measure(const Sample *sample, const Clustering *clustering, double *inertia,
                       Error *error) {
    const Matrix *matrix = &sample->matrix;
    SCRATCH(scratch);
    const Matrix means = matrix_create(scratch, clustering->clusters + 1, matrix->columns);
    const Matrix masses = matrix_create(scratch, clustering->clusters + 1, matrix->columns);
    TRY(arena_check(scratch, error));

    *inertia = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        const size_t label = (size_t)clustering->labels[row];
        const double weight = sample_weight(sample, row);
        const double squares = (sample->has_missing ? add_incomplete_row : add_complete_row)(
            matrix_row(matrix, row), matrix->columns, weight, matrix_row(&means, label),
            matrix_row(&masses, label));
        *inertia += label > 0 ? weight * squares : 0;
    }
    return STATUS_OK;
}
