/* Sums of distances from a block of rows to the rows of each cluster. */
#pragma once

#include "num/points.h"

enum {
    SILHOUETTE_BLOCK = POINTS_PADDING, /* no more distances are summed in single precision */
};

/* `remainders` is laid out as the points' values are, and holds what rounding took from each. */
typedef struct SplitPoints {
    Points points;
    float *remainders;
} SplitPoints;

/* Consecutive rows of one block that are together in every clustering. */
typedef struct Runs {
    size_t count;
    size_t clusterings;
    uint32_t *starts; /* count + 1 of them */
    uint32_t *slots;  /* by run, then clustering: which of the sums its distances belong to */
    uint32_t *firsts; /* each block's first run, and then the count */
    float *weights;   /* of each row, or NULL */
} Runs;

/* Sums are by slot, then by the SILHOUETTE_BLOCK rows of a block, and in packed units. */
typedef struct BlockPair {
    const SplitPoints *queries;
    const SplitPoints *targets;
    const Runs *runs; /* of the targets */
    size_t query_block;
    size_t target_block;
    bool precise; /* uses the remainders, at about twice the cost */
    double *query_sums;
    double *target_sums; /* NULL, unless the queries are targets too and both sides want the sums */
} BlockPair;

typedef struct SilhouetteKernels {
    void (*add_distances)(const BlockPair *pair);
} SilhouetteKernels;

KERNEL_DECLARE(SilhouetteKernels, silhouette_kernels);
