/* Sorting a whole column while someone waits for it. */
#pragma once

#include "base/task.h"

/* As sort_order (base/sort.h), on the task's threads; `descending` still leaves ties in their order
 * and NaN last. A sample of the values cuts them into buckets that fit a core's cache, and each is
 * then sorted by radix. Linear time and memory. */
MUST_CHECK Status sort_order_threaded(const double *values, size_t count, bool descending,
                                      uint32_t *order, Task *task);
