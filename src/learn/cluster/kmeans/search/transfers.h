/* Hartigan's (1975) method for k-means: single rows change cluster while that lowers the inertia.
 * It allows for the shift of both centroids, and so gets out of many of Lloyd's local optima. */
#pragma once

#include "../lloyd.h"

/* Starts from the labels and the centroids that a move has left, and fills `centroids`. A pass
 * takes time rows * clusters * columns, on one thread. */
MUST_CHECK Status transfers_run(const Lloyd *lloyd, size_t most_passes, const Matrix *centroids,
                                Task *task);
