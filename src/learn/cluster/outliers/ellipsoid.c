#include "base/macros.h"
#include "mcd.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK_ROWS = 128,
};

/* A column is taken to be determined by the others when they leave less of its variance. */
static const double least_unexplained = 1e-13;

Ellipsoid ellipsoid_create(Arena *arena, size_t columns) {
    return (Ellipsoid){ARENA_ARRAY(arena, double, columns), matrix_create(arena, columns, columns),
                       0};
}

static void subtract(const double *row, const double *origin, size_t columns, double *offset) {
#pragma omp simd
    for (size_t column = 0; column < columns; column++) {
        offset[column] = row[column] - origin[column];
    }
}

/* Measured from one of the rows, a column that is constant among them has exactly that mean. */
static void find_centre(const Matrix *matrix, const uint32_t *rows, size_t count, double *centre) {
    const double *origin = matrix_row(matrix, rows[0]);
    memset(centre, 0, matrix->columns * sizeof *centre);
    for (size_t index = 0; index < count; index++) {
        const double *row = matrix_row(matrix, rows[index]);
#pragma omp simd
        for (size_t column = 0; column < matrix->columns; column++) {
            centre[column] += row[column] - origin[column];
        }
    }
    for (size_t column = 0; column < matrix->columns; column++) {
        centre[column] = origin[column] + centre[column] / (double)count;
    }
}

/* `variances` has room for the diagonal. */
static void factorise(Ellipsoid *ellipsoid, double *variances) {
    const Matrix *square = &ellipsoid->whitener;
    for (size_t column = 0; column < square->columns; column++) {
        variances[column] = matrix_row(square, column)[column];
    }

    bool regular = algebra_cholesky(square);
    for (size_t column = 0; regular && column < square->columns; column++) {
        const double pivot = matrix_row(square, column)[column];
        regular = pivot * pivot > least_unexplained * variances[column];
    }
    ellipsoid->log_determinant = -(double)INFINITY;
    if (regular) {
        ellipsoid->log_determinant = algebra_cholesky_log_determinant(square);
        algebra_invert_lower(square);
    }
}

Status ellipsoid_fit(const Matrix *matrix, const uint32_t *rows, size_t count, Ellipsoid *ellipsoid,
                     Task *task) {
    SCRATCH(scratch);
    const size_t columns = matrix->columns;
    Matrix block = matrix_create(scratch, size_min(count, BLOCK_ROWS), columns);
    const Matrix product = matrix_create(scratch, columns, columns);
    TRY(arena_check(scratch, &task->error));

    find_centre(matrix, rows, count, ellipsoid->centre);
    memset(ellipsoid->whitener.values, 0, columns * columns * sizeof(double));
    for (size_t begin = 0; begin < count; begin += BLOCK_ROWS) {
        TRY(task_check(task));
        block.rows = size_min(BLOCK_ROWS, count - begin);
        for (size_t index = 0; index < block.rows; index++) {
            subtract(matrix_row(matrix, rows[begin + index]), ellipsoid->centre, columns,
                     matrix_row(&block, index));
        }
        algebra_multiply(&block, ALGEBRA_TRANSPOSED, &block, ALGEBRA_PLAIN, &product);
        algebra_add_multiple(ellipsoid->whitener.values, 1 / (double)count, product.values,
                             columns * columns);
    }
    factorise(ellipsoid, product.values);
    return STATUS_OK;
}

Status ellipsoid_distances(const Ellipsoid *ellipsoid, const Matrix *matrix, double *distances,
                           Task *task) {
    SCRATCH(scratch);
    const size_t columns = matrix->columns;
    Matrix block = matrix_create(scratch, BLOCK_ROWS, columns);
    Matrix whitened = matrix_create(scratch, columns, BLOCK_ROWS);
    TRY(arena_check(scratch, &task->error));

    memset(distances, 0, matrix->rows * sizeof *distances);
    for (size_t begin = 0; begin < matrix->rows; begin += BLOCK_ROWS) {
        TRY(task_check(task));
        block.rows = size_min(BLOCK_ROWS, matrix->rows - begin);
        whitened.columns = block.rows;
        for (size_t index = 0; index < block.rows; index++) {
            subtract(matrix_row(matrix, begin + index), ellipsoid->centre, columns,
                     matrix_row(&block, index));
        }

        /* With the rows across, their squares add up in vector lanes. */
        algebra_multiply(&ellipsoid->whitener, ALGEBRA_PLAIN, &block, ALGEBRA_TRANSPOSED,
                         &whitened);
        for (size_t column = 0; column < columns; column++) {
            const double *values = matrix_row(&whitened, column);
#pragma omp simd
            for (size_t index = 0; index < block.rows; index++) {
                distances[begin + index] += values[index] * values[index];
            }
        }
    }
    return STATUS_OK;
}
