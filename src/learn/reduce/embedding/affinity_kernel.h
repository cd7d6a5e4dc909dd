/* Turning the distances to a row's neighbours into weights, for many rows at once. */
#pragma once

#include "num/kernel.h"

#include <stddef.h>

enum {
    AFFINITY_BATCH = 2 * KERNEL_MOST_LANES,
};

/* What the weights exp(-precision * offset) of one row are made to reach. */
typedef enum AffinityMeasure {
    AFFINITY_SUM,
    AFFINITY_PERPLEXITY, /* after which they are scaled to sum to 1 */
} AffinityMeasure;

typedef struct AffinityGoal {
    AffinityMeasure measure;
    float value;
    float highest_log2_precision;
} AffinityGoal;

typedef struct AffinityKernels {
    /* `offsets` has `neighbours` lines of AFFINITY_BATCH rows; each row's least is 0 and their mean
     * about 1 or less. They are replaced by weights, whose precision is found by bisection. */
    void (*weigh)(float *offsets, size_t neighbours, const AffinityGoal *goal);
} AffinityKernels;

KERNEL_DECLARE(AffinityKernels, affinity_kernels);
