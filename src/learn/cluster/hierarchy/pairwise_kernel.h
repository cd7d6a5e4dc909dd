/* The inner loops of average and complete linkage. */
#pragma once

#include "num/kernel.h"
#include "pairwise.h"

enum {
    POINT_BATCH = 32,
};

typedef struct PointBatch {
    size_t count;
    const double *rows[POINT_BATCH];
    double copies[POINT_BATCH];
} PointBatch;

/* Over all the pairs of a row from each of two batches. */
typedef struct PairTotals {
    double sum;
    double greatest;
} PairTotals;

typedef struct PairwiseKernels {
    /* Takes one layer into the block's dissimilarities from the clusters from block->from to before
     * `to`. For complete linkage those are surrogates, until they are turned into distances. */
    void (*add_layer)(PairwiseBlock *block, size_t layer, size_t to);
    void (*surrogates_to_distances)(PairwiseBlock *block, size_t to);

    PairTotals (*cross)(const PointBatch *first, const PointBatch *second, size_t columns,
                        Metric metric);
} PairwiseKernels;

KERNEL_DECLARE(PairwiseKernels, pairwise_kernels);
