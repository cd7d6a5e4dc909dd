/* The pass over the rows that greedy k-means++ spends its time in. */
#pragma once

#include "num/points.h"

enum {
    KMEANS_TRIALS = 4,      /* candidates for the next centroid that one pass weighs */
    KMEANS_SEED_BLOCK = 64, /* rows that share one entry of potentials */
};

/* Squared distances are in packed units. */
typedef struct Survey {
    const Points *points;
    float *closest; /* each row's from its nearest centroid, which the pass brings up to date */
    size_t newest;  /* the row of the centroid that `closest` may not know yet */
    const size_t *candidates; /* KMEANS_TRIALS rows */
    float *potentials; /* by block, then candidate: the sum of `closest` if that one were added */
    const float *row_weights; /* by which those sums count rows; padded like the points, or NULL */
} Survey;

typedef struct SeedingKernels {
    /* `begin` is a multiple of KMEANS_SEED_BLOCK. */
    void (*survey)(const Survey *survey, size_t begin, size_t end);
} SeedingKernels;

KERNEL_DECLARE(SeedingKernels, seeding_kernels);
