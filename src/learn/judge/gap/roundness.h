#pragma once

#include "base/task.h"
#include "num/matrix.h"

/* Whether the rows of two clusters fill a region or follow a thin band: the second variance of a
 * row's neighbourhood over its first, averaged over an even sample of the rows. It is about 0.65 in
 * normal groups, and falls towards 0 along a curve. The space has two or three columns. */
MUST_CHECK Status roundness_measure(const Matrix *space, const int32_t *labels, size_t first,
                                    size_t second, double *roundness, Task *task);
