/* The graphical lasso at a batch of penalties at once, one in each lane of a vector. */
#pragma once

#include "num/kernel.h"

#include <stddef.h>
#include <stdint.h>

enum {
    BATCH_LANES = KERNEL_MOST_LANES,
    BATCH_ORDERS = 31,
};

/* One number at each penalty. */
typedef struct Lanes {
    float at[BATCH_LANES];
} Lanes;

/* The matrices are count x count. */
typedef struct Batch {
    size_t count;
    const float *correlations;
    Lanes penalties;
    Lanes *covariances;
    Lanes *coefficients; /* each feature's regression on the others */
    Lanes *precision;
    Lanes *factor; /* of the precision, to work in */

    const uint32_t *orders; /* permutations of the features, which rounds of descent take in turn */
    size_t rounds;
    uint32_t *lists; /* room for three lists of features */
} Batch;

/* What the extended BIC needs of each estimate. */
typedef struct BatchScores {
    double traces[BATCH_LANES]; /* of correlations * precision */
    Lanes edges;
} BatchScores;

typedef struct BatchKernels {
    /* Goes on to lower penalties, each starting from the estimate in the last lane. */
    void (*advance)(Batch *batch, const Lanes *penalties);

    /* Regresses a feature on the others until no coefficient moves by `tolerance`. Returns the
     * largest change in its covariances, or infinity if the descent does not settle. */
    float (*regress)(Batch *batch, size_t feature, float tolerance);

    /* Fills `precision`, and leaves the D of its L D L' on the diagonal of `factor`. */
    void (*score)(const Batch *batch, BatchScores *scores);
} BatchKernels;

KERNEL_DECLARE(BatchKernels, batch_kernels);
