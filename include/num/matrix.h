/* Dense matrices of doubles, stored by rows. */
#pragma once

#include "base/arena.h"
#include "base/task.h"

#include <stdint.h>

typedef struct Matrix {
    size_t rows;
    size_t columns;
    double *values;
} Matrix;

static inline double *matrix_row(const Matrix *matrix, size_t row) {
    return matrix->values + row * matrix->columns;
}

/* These allocate as arena_allocate does: check the arena before using the values. */
Matrix matrix_create(Arena *arena, size_t rows, size_t columns);
Matrix matrix_copy(Arena *arena, const Matrix *matrix);
Matrix matrix_transpose(Arena *arena, const Matrix *matrix);
Matrix matrix_take_rows(Arena *arena, const Matrix *matrix, const uint32_t *rows, size_t count);
double *matrix_take_column(Arena *arena, const Matrix *matrix, size_t column);

/* `count` evenly spaced rows, or the matrix itself if it has no more. */
Matrix matrix_thin(Arena *arena, const Matrix *matrix, size_t count);

/* Two of those on the task's threads, for a matrix so large that a user might cancel. */
MUST_CHECK Status matrix_transpose_large(const Matrix *matrix, Arena *arena, Matrix *turned,
                                         Task *task);
MUST_CHECK Status matrix_take_rows_large(const Matrix *matrix, const uint32_t *rows, size_t count,
                                         Arena *arena, Matrix *taken, Task *task);

/* The farthest that any value lies from its column's `centre`, or for NULL from zero. */
MUST_CHECK Status matrix_extent(const Matrix *matrix, const double *centre, double *extent,
                                Task *task);
