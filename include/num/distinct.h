/* The distinct rows of a matrix. Answers on short scales and bootstrap samples repeat rows many
 * times over, and a search that takes each only once is spared their ties. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

typedef struct Distinct {
    Matrix matrix;     /* in order of first appearance; the matrix itself if no row repeats */
    uint32_t *of_row;  /* which distinct row each original row is */
    uint32_t *starts;  /* distinct row d stands for members[starts[d]] up to starts[d + 1] */
    uint32_t *members; /* original rows, rising within each distinct row */
} Distinct;

/* A missing cell equals another. */
bool distinct_rows_equal(const double *first, const double *second, size_t columns);

/* By hashing, in linear time. */
MUST_CHECK Status distinct_find(const Matrix *matrix, Arena *arena, Distinct *distinct, Task *task);

static inline uint32_t distinct_copies(const Distinct *distinct, size_t index) {
    return distinct->starts[index + 1] - distinct->starts[index];
}

static inline uint32_t distinct_first(const Distinct *distinct, size_t index) {
    return distinct->members[distinct->starts[index]];
}
