#include "num/matrix.h"

#include "base/macros.h"
#include "base/parallel.h"

#include <math.h>
#include <string.h>

enum {
    EXTENT_VALUES = 1 << 17,
};

/* Keeps both the rows read and the rows written in the cache. */
static const size_t transpose_block = 64;
static const size_t taken_block = 4096;

typedef struct Taking {
    const Matrix *matrix;
    const uint32_t *rows;
    Matrix taken;
} Taking;

Matrix matrix_create(Arena *arena, size_t rows, size_t columns) {
    return (Matrix){rows, columns, arena_allocate(arena, rows, columns * sizeof(double))};
}

Matrix matrix_copy(Arena *arena, const Matrix *matrix) {
    double *values = ARENA_COPY(arena, double, matrix->values, matrix->rows * matrix->columns);
    return (Matrix){matrix->rows, matrix->columns, values};
}

static void transpose_rows(const Matrix *matrix, size_t first, size_t last, const Matrix *turned) {
    for (size_t begin = first; begin < last; begin += transpose_block) {
        const size_t end = size_min(begin + transpose_block, last);
        for (size_t column = 0; column < matrix->columns; column++) {
            for (size_t row = begin; row < end; row++) {
                matrix_row(turned, column)[row] = matrix_row(matrix, row)[column];
            }
        }
    }
}

Matrix matrix_transpose(Arena *arena, const Matrix *matrix) {
    const Matrix turned = matrix_create(arena, matrix->columns, matrix->rows);
    if (turned.values != NULL) {
        transpose_rows(matrix, 0, matrix->rows, &turned);
    }
    return turned;
}

static Status transpose_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Matrix *pair = context;
    transpose_rows(&pair[0], begin, end, &pair[1]);
    return STATUS_OK;
}

Status matrix_transpose_large(const Matrix *matrix, Arena *arena, Matrix *turned, Task *task) {
    Matrix pair[] = {*matrix, matrix_create(arena, matrix->columns, matrix->rows)};
    TRY(arena_check(arena, &task->error));
    *turned = pair[1];

    /* Whole cache lines of the result, and about a million values. */
    const size_t block = 8 * size_blocks(1 << 17, size_max(matrix->columns, 1));
    return parallel_blocks(task, matrix->rows, block, transpose_range, pair);
}

static Status take_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Taking *taking = context;
    for (size_t index = begin; index < end; index++) {
        memcpy(matrix_row(&taking->taken, index), matrix_row(taking->matrix, taking->rows[index]),
               taking->taken.columns * sizeof(double));
    }
    return STATUS_OK;
}

Matrix matrix_take_rows(Arena *arena, const Matrix *matrix, const uint32_t *rows, size_t count) {
    Taking taking = {matrix, rows, matrix_create(arena, count, matrix->columns)};
    if (taking.taken.values != NULL) {
        take_range(&taking, 0, count, NULL);
    }
    return taking.taken;
}

Status matrix_take_rows_large(const Matrix *matrix, const uint32_t *rows, size_t count,
                              Arena *arena, Matrix *taken, Task *task) {
    Taking taking = {matrix, rows, matrix_create(arena, count, matrix->columns)};
    TRY(arena_check(arena, &task->error));
    *taken = taking.taken;
    return parallel_blocks(task, count, taken_block, take_range, &taking);
}

Matrix matrix_thin(Arena *arena, const Matrix *matrix, size_t count) {
    if (matrix->rows <= count) {
        return *matrix;
    }
    const Matrix thinned = matrix_create(arena, count, matrix->columns);
    for (size_t row = 0; row < count && thinned.values != NULL; row++) {
        memcpy(matrix_row(&thinned, row), matrix_row(matrix, row * matrix->rows / count),
               matrix->columns * sizeof(double));
    }
    return thinned;
}

double *matrix_take_column(Arena *arena, const Matrix *matrix, size_t column) {
    double *values = ARENA_ARRAY(arena, double, matrix->rows);
    for (size_t row = 0; values != NULL && row < matrix->rows; row++) {
        values[row] = matrix_row(matrix, row)[column];
    }
    return values;
}

typedef struct Reach {
    const Matrix *matrix;
    const double *centre;
    size_t block_rows;
    double *extents; /* by block */
} Reach;

static Status reach_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Reach *job = context;
    double extent = 0;
    for (size_t row = begin; row < end; row++) {
        const double *values = matrix_row(job->matrix, row);
        double own = 0;
        for (size_t column = 0; column < job->matrix->columns; column++) {
            const double reach = fabs(values[column] - job->centre[column]);
            own = reach > own ? reach : own;
        }
        extent = own > extent ? own : extent;
    }
    job->extents[begin / job->block_rows] = extent;
    return STATUS_OK;
}

Status matrix_extent(const Matrix *matrix, const double *centre, double *extent, Task *task) {
    SCRATCH(scratch);
    const size_t block_rows = size_blocks(EXTENT_VALUES, matrix->columns + 1);
    const size_t blocks = size_blocks(matrix->rows, block_rows);
    Reach job = {matrix, centre ?: ARENA_ARRAY(scratch, double, matrix->columns), block_rows,
                 ARENA_ARRAY(scratch, double, blocks)};
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_blocks(task, matrix->rows, block_rows, reach_range, &job));

    *extent = 0;
    for (size_t block = 0; block < blocks; block++) {
        *extent = fmax(*extent, job.extents[block]);
    }
    return STATUS_OK;
}
