/* A model's labels without its distances. Inline, since the fuzzers link no support. */
#pragma once

#include "learn/model.h"

static inline Status label_rows(const Model *model, const Matrix *matrix, int32_t *labels,
                                Task *task) {
    SCRATCH(scratch);
    double *distances = ARENA_ARRAY(scratch, double, matrix->rows);
    TRY(arena_check(scratch, &task->error));
    return model_measure(model, matrix, labels, distances, task);
}
