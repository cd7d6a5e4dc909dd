/* Velicer's (1976) minimum average partial: taking out a component lowers the partial correlations
 * that are left as long as it holds common variance, and raises them after that. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

/* Fills `averages` with the mean squared partial correlation after 0, 1 ... `most` components,
 * which must be fewer than the features. Costs features^3. */
MUST_CHECK Status velicer_averages(const Matrix *correlations, size_t most, double *averages,
                                   Task *task);
