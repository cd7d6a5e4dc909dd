/* A way out of a local optimum of k-means. Lloyd's algorithm cannot carry a centroid across the
 * data, so it may leave two in one cluster and one between two. */
#pragma once

#include "../lloyd.h"

enum {
    RELOCATION_VARIANTS = 4,
};

/* Fills RELOCATION_VARIANTS sets of centroids to start from. Each joins two of the clusters that
 * are cheapest to join, and spends the centroid so freed on one of those that gain most from a
 * split, as a short 2-means on some of their rows tells.
 *
 * `lloyd` has just moved, with at least three clusters. */
MUST_CHECK Status relocation_propose(const Lloyd *lloyd, const Matrix *proposals, Task *task);
