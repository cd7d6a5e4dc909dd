#include "criteria.h"

#include "base/elementary.h"
#include "num/algebra.h"

#include <math.h>

/* Added to each squared loading, so that one zero does not settle a row; as in GPArotation. */
static const double geomin_delta = 0.01;

/* A quarter of the sum, over each feature's pairs of loadings, of their squared
 * product. */
double criterion_quartimin(const Matrix *pattern, const Matrix *slopes) {
    const size_t count = pattern->columns;
    double value = 0;
    for (size_t row = 0; row < pattern->rows; row++) {
        const double *loadings = matrix_row(pattern, row);
        double *slope = matrix_row(slopes, row);
        const double squares = algebra_dot(loadings, loadings, count);
#pragma omp simd
        for (size_t column = 0; column < count; column++) {
            slope[column] = loadings[column] * (squares - loadings[column] * loadings[column]);
        }
        value += algebra_dot(loadings, slope, count) / 4;
    }
    return value;
}

/* The sum of each feature's geometric mean of squared loadings. */
double criterion_geomin(const Matrix *pattern, const Matrix *slopes) {
    const double count = (double)pattern->columns;
    double value = 0;
    for (size_t row = 0; row < pattern->rows; row++) {
        const double *loadings = matrix_row(pattern, row);
        double product = 1;
        for (size_t column = 0; column < pattern->columns; column++) {
            product *= 1 + real_square(loadings[column]) / geomin_delta;
        }
        const double mean = geomin_delta * real_exp(real_log(product) / count);
        for (size_t column = 0; column < pattern->columns; column++) {
            matrix_row(slopes, row)[column] =
                2 * mean * loadings[column] /
                (count * (real_square(loadings[column]) + geomin_delta));
        }
        value += mean;
    }
    return value;
}

/* With X the varimax pattern and Q its target, the new pattern is X U for U = inverse(X'X) X'Q, so
 * T is multiplied by inverse(U') = X'X inverse(Q'X). */
Status promax_search(const Matrix *loadings, const Matrix *transform, bool *converged, Task *task) {
    const size_t size = loadings->columns;
    TRY(varimax_search(loadings, transform, converged, task));
    SCRATCH(scratch);
    const Matrix pattern = matrix_create(scratch, loadings->rows, size);
    const Matrix target = matrix_create(scratch, loadings->rows, size);
    const Matrix products = matrix_create(scratch, size, size);
    const Matrix turned = matrix_create(scratch, size, size);
    TRY(arena_check(scratch, &task->error));

    algebra_multiply(loadings, ALGEBRA_PLAIN, transform, ALGEBRA_PLAIN, &pattern);
    for (size_t cell = 0; cell < loadings->rows * size; cell++) {
        const double loading = pattern.values[cell];
        target.values[cell] = copysign(real_square(real_square(loading)), loading);
    }
    Matrix inverse;
    algebra_multiply(&target, ALGEBRA_TRANSPOSED, &pattern, ALGEBRA_PLAIN, &products);
    TRY(algebra_inverse(&products, scratch, &inverse, &task->error));
    algebra_multiply(&pattern, ALGEBRA_TRANSPOSED, &pattern, ALGEBRA_PLAIN, &products);
    algebra_multiply(transform, ALGEBRA_PLAIN, &products, ALGEBRA_PLAIN, &turned);
    algebra_multiply(&turned, ALGEBRA_PLAIN, &inverse, ALGEBRA_PLAIN, transform);
    criteria_normalise_columns(transform);
    return STATUS_OK;
}

double criteria_column_product(const Matrix *first, const Matrix *second, size_t column) {
    double sum = 0;
    for (size_t row = 0; row < first->rows; row++) {
        sum += matrix_row(first, row)[column] * matrix_row(second, row)[column];
    }
    return sum;
}

void criteria_normalise_columns(const Matrix *transform) {
    for (size_t column = 0; column < transform->columns; column++) {
        const double length = sqrt(criteria_column_product(transform, transform, column));
        for (size_t row = 0; row < transform->rows; row++) {
            matrix_row(transform, row)[column] /= length;
        }
    }
}
