/* The inner loop of trustworthiness. */
#pragma once

#include "num/points.h"

/* A neighbour on the map, with its exact surrogate in the data. */
typedef struct Rival {
    double surrogate;
    uint32_t row; /* among the points: the first that does not come before it */
} Rival;

typedef struct TrustKernels {
    /* For each of the POINTS_BLOCK queries from `first` on and each of its `k` rivals, adds to
     * `nearer` how many of the points from `begin` to `end` are nearer than that rival, or as near
     * and lower. Both ends are multiples of POINTS_PADDING, and `rivals` and `nearer` go by query.
     * Points with the same number in `runs` are identical. */
    void (*count_nearer)(const Points *points, const uint32_t *runs, const Points *queries,
                         size_t first, const Rival *rivals, size_t k, size_t begin, size_t end,
                         uint32_t *nearer);
} TrustKernels;

KERNEL_DECLARE(TrustKernels, trust_kernels);
