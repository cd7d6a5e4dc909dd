/* The leading eigenvalues of T'T for a lower triangular T, which may have more rows than columns.
 */
#pragma once

#include "base/arena.h"
#include "base/random.h"
#include "base/task.h"

/* Single precision, with each row kept only up to a little past the diagonal. */
typedef struct Triangle {
    size_t rows;
    size_t columns;
    float **starts; /* of the rows, which are followed by zeros */
} Triangle;

/* All zeros. */
MUST_CHECK Status triangle_create(size_t rows, size_t columns, Arena *arena, Triangle *triangle,
                                  Error *error);

/* Lanczos's method with full reorthogonalisation, to about six digits. The triangle is read once a
 * step, and the steps number a few times `wanted`, up to the columns. */
MUST_CHECK Status lanczos_eigenvalues(const Triangle *triangle, size_t wanted, Random *random,
                                      double *eigenvalues, Task *task);
