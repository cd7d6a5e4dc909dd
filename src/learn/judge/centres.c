#include "centres.h"

#include "num/metric.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 50,
};

Status centres_find(const Matrix *matrix, const int32_t *labels, size_t clusters, Arena *arena,
                    Centres *centres, Error *error) {
    const size_t columns = matrix->columns;
    *centres = (Centres){.means = matrix_create(arena, clusters + 1, columns),
                         .sizes = ARENA_ARRAY(arena, size_t, clusters + 1)};
    TRY(arena_check(arena, error));

    for (size_t row = 0; row < matrix->rows; row++) {
        const double *values = matrix_row(matrix, row);
        double *sums = matrix_row(&centres->means, (size_t)labels[row]);
#pragma omp simd
        for (size_t column = 0; column < columns; column++) {
            sums[column] += values[column];
        }
        centres->sizes[labels[row]]++;
    }
    for (size_t label = 0; label <= clusters; label++) {
        for (size_t column = 0; centres->sizes[label] > 0 && column < columns; column++) {
            matrix_row(&centres->means, label)[column] /= (double)centres->sizes[label];
        }
    }
    return STATUS_OK;
}

Status centres_assign(const Centres *centres, const Matrix *matrix, int32_t *labels, Task *task) {
    for (size_t row = 0; row < matrix->rows; row++) {
        double least = (double)INFINITY;
        for (size_t label = 1; label < centres->means.rows; label++) {
            const double squared = metric_squared_distance(
                matrix_row(matrix, row), matrix_row(&centres->means, label), matrix->columns);
            if (centres->sizes[label] > 0 && squared < least) {
                least = squared;
                labels[row] = (int32_t)label;
            }
        }
        TRY(task_check(task));
    }
    return STATUS_OK;
}

Status centres_settle(const Matrix *matrix, int32_t *labels, size_t clusters, Task *task) {
    SCRATCH(scratch);
    Centres centres;
    TRY(centres_find(matrix, labels, clusters, scratch, &centres, &task->error));
    return centres_assign(&centres, matrix, labels, task);
}

Status centres_converge(const Matrix *matrix, int32_t *labels, size_t clusters, Task *task) {
    SCRATCH(scratch);
    int32_t *before = ARENA_ARRAY(scratch, int32_t, matrix->rows);
    TRY(arena_check(scratch, &task->error));

    const size_t bytes = matrix->rows * sizeof *labels;
    for (size_t step = 0; step < MOST_STEPS && memcmp(before, labels, bytes) != 0; step++) {
        memcpy(before, labels, bytes);
        TRY(centres_settle(matrix, labels, clusters, task));
    }
    return STATUS_OK;
}

Matrix centres_squared_distances(Arena *arena, const Matrix *centres) {
    const Matrix squares = matrix_create(arena, centres->rows, centres->rows);

    for (size_t first = 0; squares.values != NULL && first < centres->rows; first++) {
        for (size_t second = 0; second < first; second++) {
            const double squared = metric_squared_distance(
                matrix_row(centres, first), matrix_row(centres, second), centres->columns);
            matrix_row(&squares, first)[second] = squared;
            matrix_row(&squares, second)[first] = squared;
        }
    }
    return squares;
}

bool centres_are_neighbours(const Matrix *squares, size_t first, size_t second) {
    const double *from_first = matrix_row(squares, first);
    const double *from_second = matrix_row(squares, second);

    for (size_t third = 0; third < squares->rows; third++) {
        if (from_first[third] + from_second[third] < from_first[second]) {
            return false;
        }
    }
    return true;
}
