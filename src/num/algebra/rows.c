/* Projecting and averaging the rows of a table. */
#include "num/algebra.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "rows_kernel.h"

#include <string.h>

enum {
    /* Values in a block of rows, which stays in the cache while each panel of weights passes. */
    PROJECTED_VALUES = 32 * 1024,
    LEAST_PROJECTED_ROWS = 16,
    SUM_BLOCK_ROWS = 4096,
};

typedef struct Product {
    const RowKernels *kernels;
    const Matrix *matrix;
    const double *centre;
    Matrix weights; /* padded */
    const Matrix *product;
} Product;

typedef struct Sums {
    const Matrix *matrix;
    Matrix blocks;
} Sums;

static size_t round_up(size_t count, size_t multiple) {
    return size_blocks(count, multiple) * multiple;
}

static Status project_block(void *context, size_t begin, size_t end, Task *task) {
    const Product *job = context;
    const Window window = {job->matrix, job->centre, begin, end - begin, 0, job->matrix->columns};
    job->kernels->project(&window, &job->weights, job->product);
    return task_check(task);
}

Status algebra_project(const Matrix *matrix, const double *centre, const Matrix *weights,
                       Arena *arena, Matrix *product, Task *task) {
    SCRATCH(scratch);
    Product job = {
        .kernels = KERNEL_CHOOSE(row_kernels),
        .matrix = matrix,
        .centre = centre != NULL ? centre : ARENA_ARRAY(scratch, double, matrix->columns),
        .weights = matrix_create(scratch, weights->rows,
                                 round_up(weights->columns, KERNEL_MOST_LANES / 2)),
        .product = product,
    };
    *product = matrix_create(arena, matrix->rows, weights->columns);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    for (size_t row = 0; row < weights->rows; row++) {
        memcpy(matrix_row(&job.weights, row), matrix_row(weights, row),
               weights->columns * sizeof(double));
    }

    const size_t block_rows = PROJECTED_VALUES / (matrix->columns + 1) + 1;
    return parallel_blocks(task, matrix->rows, round_up(block_rows, LEAST_PROJECTED_ROWS),
                           project_block, &job);
}

/* Summing differences from the first row keeps the mean of a constant exact. */
static Status sum_block(void *context, size_t begin, size_t end, Task *task) {
    const Sums *sums = context;
    const double *first = sums->matrix->values;
    double *restrict totals = matrix_row(&sums->blocks, begin / SUM_BLOCK_ROWS);

    for (size_t row = begin; row < end; row++) {
        const double *values = matrix_row(sums->matrix, row);
#pragma omp simd
        for (size_t column = 0; column < sums->matrix->columns; column++) {
            totals[column] += values[column] - first[column];
        }
    }
    return task_check(task);
}

Status algebra_means(const Matrix *matrix, double *means, Task *task) {
    SCRATCH(scratch);
    const size_t blocks = size_blocks(matrix->rows, SUM_BLOCK_ROWS);
    Sums sums = {matrix, matrix_create(scratch, blocks, matrix->columns)};
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_blocks(task, matrix->rows, SUM_BLOCK_ROWS, sum_block, &sums));

    for (size_t column = 0; column < matrix->columns; column++) {
        double total = 0;
        for (size_t block = 0; block < blocks; block++) {
            total += matrix_row(&sums.blocks, block)[column];
        }
        means[column] = blocks > 0 ? matrix->values[column] + total / (double)matrix->rows : 0;
    }
    return STATUS_OK;
}
