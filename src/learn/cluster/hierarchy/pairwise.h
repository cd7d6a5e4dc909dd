/* The dissimilarities of average and complete linkage between many clusters at once, from every
 * pair of their points, in double precision. A block of clusters is measured against one run of
 * others at a time.
 *
 * A block's points lie in layers of panels (num/panel.h). Small clusters of about one size each
 * have a lane, so their sums never cross lanes. A large cluster is a block by itself, in all the
 * lanes. */
#pragma once

#include "agglomerate.h"
#include "num/panel.h"

enum {
    PAIRWISE_RUN = 64,
};

/* Clusters numbered from 0, with their points in that order. */
typedef struct Pairwise {
    Metric metric;
    bool greatest; /* the greatest distance, not the mean */
    size_t clusters;
    uint32_t *starts; /* each cluster's first point, and the end of the last */
    Matrix points;
    double *shares; /* of each point's cluster's rows */
    uint32_t *cluster_of;
    size_t blocks;
    uint32_t *block_starts; /* each block's first cluster, and the end of the last */
} Pairwise;

typedef struct PairwiseBlock {
    const Pairwise *pairs;
    size_t begin;
    size_t end;
    size_t layers;
    double *panels;
    double *shares; /* by layer and lane; zero where a point only fills a place */
    size_t from;    /* the first cluster of the run that was measured last */
    double dissimilarities[PAIRWISE_RUN][PANEL_LANES];
} PairwiseBlock;

/* Cuts the first `blocked` of the clusters in `names` into blocks, and reorders those for the
 * purpose. Cluster i is then the agglomeration's names[i]. No point may be in two of them. */
MUST_CHECK Status pairwise_arrange(const Agglomeration *all, uint32_t *names, size_t count,
                                   size_t blocked, Arena *arena, Pairwise *pairs, Error *error);

MUST_CHECK Status pairwise_begin(const Pairwise *pairs, size_t index, Arena *arena,
                                 PairwiseBlock *block, Error *error);

/* Against at most PAIRWISE_RUN clusters. */
MUST_CHECK Status pairwise_measure(PairwiseBlock *block, size_t from, size_t to, Task *task);

/* Between a cluster of the block and another of the run. */
static inline double pairwise_dissimilarity(const PairwiseBlock *block, size_t own, size_t other) {
    return block->dissimilarities[other - block->from][own - block->begin];
}
