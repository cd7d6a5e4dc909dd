/* How typical each row is of its cluster. */
#pragma once

#include "learn/method.h"

/* Fills `distances`, by row, with NaN for noise. Under Euclidean, cosine and correlation distance
 * it is that to the cluster's weighted mean. Under others, which have no mean, it is the mean
 * distance to the cluster's rows, or to 500 evenly spaced ones; and infinite for a row that
 * metric_mark_full_rows does not mark. Linear in the cells. */
MUST_CHECK Status typical_distances(const Sample *sample, Metric metric,
                                    const Clustering *clustering, double *distances, Task *task);
