#include "arrangement.h"

#include "base/random.h"
#include "base/sort.h"

#include <math.h>

/* A sum with fixed, random weights. It tells sequences apart as a hash would, but the last bits of
 * a scaling do not change its place among others. */
static double weighted_sum(const double *values, const uint32_t *order, size_t count) {
    Random random = random_stream(0, 0);
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        const double term = random_uniform(&random) * values[order[index]];
        sum += isnan(term) ? 0 : term;
    }
    return sum;
}

static Status order_columns(const Matrix *matrix, uint32_t *columns, Task *task) {
    SCRATCH(scratch);
    const Matrix turned = matrix_transpose(scratch, matrix);
    uint32_t *rising = ARENA_ARRAY(scratch, uint32_t, matrix->rows);
    double *keys = ARENA_ARRAY(scratch, double, matrix->columns);
    TRY(arena_check(scratch, &task->error));

    for (size_t column = 0; column < matrix->columns; column++) {
        TRY(task_check(task));
        TRY(sort_order(matrix_row(&turned, column), matrix->rows, rising, &task->error));
        keys[column] = weighted_sum(matrix_row(&turned, column), rising, matrix->rows);
    }
    return sort_order(keys, matrix->columns, columns, &task->error);
}

Status arrangement_make(const Matrix *matrix, Arena *arena, Arrangement *arrangement, Task *task) {
    *arrangement = (Arrangement){
        .matrix = matrix_create(arena, matrix->rows, matrix->columns),
        .rows = ARENA_ARRAY(arena, uint32_t, matrix->rows),
        .columns = ARENA_ARRAY(arena, uint32_t, matrix->columns),
    };
    double *keys = ARENA_ARRAY(arena, double, matrix->rows);
    TRY(arena_check(arena, &task->error));

    TRY(order_columns(matrix, arrangement->columns, task));
    for (size_t row = 0; row < matrix->rows; row++) {
        keys[row] = weighted_sum(matrix_row(matrix, row), arrangement->columns, matrix->columns);
    }
    TRY(sort_order(keys, matrix->rows, arrangement->rows, &task->error));

    for (size_t row = 0; row < matrix->rows; row++) {
        const double *values = matrix_row(matrix, arrangement->rows[row]);
        for (size_t column = 0; column < matrix->columns; column++) {
            matrix_row(&arrangement->matrix, row)[column] = values[arrangement->columns[column]];
        }
    }
    return STATUS_OK;
}

Status arrangement_restore_labels(const Arrangement *arrangement, int32_t *labels, Error *error) {
    SCRATCH(scratch);
    const int32_t *found = ARENA_COPY(scratch, int32_t, labels, arrangement->matrix.rows);
    TRY(arena_check(scratch, error));
    for (size_t row = 0; row < arrangement->matrix.rows; row++) {
        labels[arrangement->rows[row]] = found[row];
    }
    return STATUS_OK;
}

Status arrangement_restore_columns(const Arrangement *arrangement, const Matrix *points,
                                   Error *error) {
    SCRATCH(scratch);
    const Matrix found = matrix_copy(scratch, points);
    TRY(arena_check(scratch, error));
    for (size_t row = 0; row < points->rows; row++) {
        for (size_t column = 0; column < points->columns; column++) {
            matrix_row(points, row)[arrangement->columns[column]] = matrix_row(&found, row)[column];
        }
    }
    return STATUS_OK;
}
