#include "learn/cluster/nearest_neighbour.h"

#include "num/neighbours.h"

#include <string.h>

static Status place(const void *model, const Matrix *matrix, int32_t *labels, Task *task) {
    SCRATCH(scratch);
    const Adoption *adoption = model;
    uint32_t *rows = ARENA_ARRAY(scratch, uint32_t, adoption->matrix.rows);
    TRY(arena_check(scratch, &task->error));

    size_t count = 0;
    for (uint32_t row = 0; row < adoption->matrix.rows; row++) {
        if (adoption->eligible == NULL || adoption->eligible[row]) {
            rows[count++] = row;
        }
    }
    memset(labels, 0, matrix->rows * sizeof *labels);
    if (count == 0) {
        return STATUS_OK;
    }

    Neighbours nearest;
    const Matrix adopters = matrix_take_rows(scratch, &adoption->matrix, rows, count);
    TRY(arena_check(scratch, &task->error));
    TRY(neighbours_query(&adopters, matrix, adoption->metric, 1, scratch, &nearest, task));

    for (size_t row = 0; row < matrix->rows; row++) {
        const int32_t label = adoption->labels[rows[nearest.indices[row]]];
        const double reach = adoption->reaches ? adoption->reaches[label] : adoption->reach;
        labels[row] = nearest.distances[row] <= reach ? label : 0;
    }
    return STATUS_OK;
}

Placer adoption_placer(const Adoption *adoption) {
    return (Placer){.label = place, .model = adoption};
}
