#include "learn/reduce/velicer.h"

#include "base/elementary.h"
#include "num/algebra.h"

#include <math.h>

/* A feature with no more variance than this is used up, and has no partial correlations. */
static const double least_variance = 1e-10;

static double mean_squared_correlation(const Matrix *covariances) {
    const size_t features = covariances->rows;
    double sum = 0;
    for (size_t row = 0; row < features; row++) {
        const double *values = matrix_row(covariances, row);
        if (values[row] <= least_variance) {
            return NAN;
        }
        for (size_t column = 0; column < row; column++) {
            sum += real_square(values[column]) /
                   (values[row] * matrix_row(covariances, column)[column]);
        }
    }
    return 2 * sum / (double)(features * (features - 1));
}

Status velicer_averages(const Matrix *correlations, size_t most, double *averages, Task *task) {
    SCRATCH(scratch);
    const Matrix left = matrix_copy(scratch, correlations);
    Eigen eigen;
    TRY(arena_check(scratch, &task->error));
    TRY(algebra_eigen(correlations, most, scratch, &eigen, task));

    averages[0] = mean_squared_correlation(&left);
    for (size_t axis = 0; axis < most; axis++) {
        const double *vector = matrix_row(&eigen.vectors, axis);
        for (size_t row = 0; row < left.rows; row++) {
            algebra_add_multiple(matrix_row(&left, row), -eigen.values[axis] * vector[row], vector,
                                 row + 1);
        }
        averages[axis + 1] = mean_squared_correlation(&left);
        TRY(task_check(task));
    }
    return STATUS_OK;
}
