#pragma once

#include "table/scoring.h"

#include "num/kernel.h"

typedef struct ScoringKernels {
    /* Adds the answers to `item` in the table's rows from `begin` to each row's sum and count.
     * Those two have room for `count` rounded up to KERNEL_MOST_LANES. */
    void (*add_item)(const ScoringKey *key, size_t item, size_t begin, size_t count, double *sums,
                     double *answered);
} ScoringKernels;

KERNEL_DECLARE(ScoringKernels, scoring_kernels);
