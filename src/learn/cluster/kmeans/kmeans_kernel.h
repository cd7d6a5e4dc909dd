/* The passes over the rows that k-means spends its time in. */
#pragma once

#include "num/points.h"
#include "num/sample.h"

enum {
    KMEANS_TRIALS = 4,      /* candidates for the next centroid that one pass weighs */
    KMEANS_SEED_BLOCK = 64, /* rows that share one entry of potentials */
    KMEANS_BATCH = 64,      /* rows that are assigned together: one bit each in a word */
};

/* One pass of greedy k-means++. Squared distances are in packed units. */
typedef struct Survey {
    const Points *points;
    float *closest; /* each row's from its nearest centroid, which the pass brings up to date */
    size_t newest;  /* the row of the centroid that `closest` may not know yet */
    const size_t *candidates; /* KMEANS_TRIALS rows */
    float *potentials; /* by block, then candidate: the sum of `closest` if that one were added */
    const float
        *row_weights; /* by which those sums count each row; padded like the points, or NULL */
} Survey;

/* The rows in each cluster, as a count and a weighted sum of their differences from its anchor. */
typedef struct Tally {
    size_t *counts;
    double *sums;
    double
        *masses; /* their weight; where cells are missing, for each column that of those it has */
} Tally;

typedef struct Assignment {
    const Points *points;
    const Points *centroids;
    const Matrix *anchors;
    int32_t *labels; /* from 0, or -1 for a row that has no cluster yet; padded like the points */

    /* After Hamerly: a row cannot change its cluster until the centroids have drifted as far as its
     * two nearest differed in distance. The drift adds up every move's two longest shifts, and a
     * row's expiry is the drift at which to look at it again. Both are in packed units. */
    double drift;
    float *expiries;
    float *spare;         /* room to pack KMEANS_BATCH rows */
    const Sample *sample; /* the points, with their weights and gaps */
} Assignment;

/* `begin` is a multiple of KMEANS_SEED_BLOCK for the first, and of KMEANS_BATCH for the second. */
typedef struct KmeansKernels {
    void (*survey)(const Survey *survey, size_t begin, size_t end);

    /* Gives each row the label of the centroid with the least squared distance, the first of
     * equals, and moves those that change within the tally. Returns how many did. */
    size_t (*assign)(const Assignment *assignment, size_t begin, size_t end, const Tally *tally);
} KmeansKernels;

KERNEL_DECLARE(KmeansKernels, kmeans_kernels);
