#include "learn/cluster/inertia.h"

Status inertia_measure(const Matrix *matrix, const Clustering *clustering, double *inertia,
                       Error *error) {
    SCRATCH(scratch);
    const Matrix means = matrix_create(scratch, clustering->clusters + 1, matrix->columns);
    size_t *counts = ARENA_ARRAY(scratch, size_t, clustering->clusters + 1);
    TRY(arena_check(scratch, error));

    /* Welford's update, which needs one pass and loses nothing to an offset. */
    *inertia = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        const size_t label = (size_t)clustering->labels[row];
        const double *values = matrix_row(matrix, row);
        double *mean = matrix_row(&means, label);
        const double share = 1 / (double)++counts[label];

        double squares = 0;
        for (size_t column = 0; column < matrix->columns; column++) {
            const double deviation = values[column] - mean[column];
            mean[column] += deviation * share;
            squares += deviation * deviation;
        }
        *inertia += label > 0 ? squares * (1 - share) : 0;
    }
    return STATUS_OK;
}
