/* FasterPAM's search: each row in turn replaces the medoid that it best replaces, if that helps. */
#pragma once

#include "base/task.h"
#include "num/metric.h"

/* `medoids` holds `count` rows of the prepared matrix, all apart, and receives better ones among
 * the `eligible`. The rows are tried in their order, so shuffle them: in sorted order a medoid
 * creeps by many swaps. */
MUST_CHECK Status pam_improve(const Matrix *prepared, const bool *eligible, Metric metric,
                              size_t max_passes, uint32_t *medoids, size_t count, bool *converged,
                              Task *task);
