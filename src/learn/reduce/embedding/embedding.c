#include "learn/reduce/embedding.h"

Status embedding_rows(const Matrix *matrix, Metric metric, Arena *arena, Distinct *distinct,
                      Task *task) {
    SCRATCH(scratch);
    Matrix prepared;
    TRY(metric_prepare(metric, matrix, scratch, &prepared, &task->error));
    TRY(distinct_find(&prepared, arena, distinct, task));
    if (prepared.values == matrix->values) {
        return STATUS_OK;
    }

    /* The neighbour search takes rows as the user has them. */
    const size_t count = distinct->matrix.rows;
    uint32_t *firsts = ARENA_ARRAY(scratch, uint32_t, count);
    TRY(arena_check(scratch, &task->error));
    for (size_t index = 0; index < count; index++) {
        firsts[index] = distinct_first(distinct, index);
    }
    distinct->matrix =
        count == matrix->rows ? *matrix : metric_take_rows(metric, arena, matrix, firsts, count);
    return arena_check(arena, &task->error);
}
