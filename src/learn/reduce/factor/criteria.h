/* The searches behind rotation_fit. Each improves `transform`, a square matrix, where it stands. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

/* Finds the orthogonal T for which the squares of loadings * T vary most within its columns. */
MUST_CHECK Status varimax_search(const Matrix *loadings, const Matrix *transform, bool *converged,
                                 Task *task);

/* Finds the T with columns of length 1 for which loadings * inverse(T') has the lowest quartimin
 * `criterion`. */
MUST_CHECK Status oblimin_search(const Matrix *loadings, const Matrix *transform, double *criterion,
                                 bool *converged, Task *task);
