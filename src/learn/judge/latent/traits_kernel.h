#pragma once

#include "num/kernel.h"

#include <stddef.h>
#include <stdint.h>

/* For one trait, and for two. Both are multiples of KERNEL_MOST_LANES. */
enum {
    TRAITS_LINE_NODES = 64,
    TRAITS_DISC_NODES = 112,
};

/* A row adds `value` times one line of a table to its log-likelihood at each node. */
typedef struct TraitTerm {
    uint32_t line;
    float value;
} TraitTerm;

typedef struct TraitTable {
    size_t nodes;        /* one of those */
    const float *priors; /* logarithms to base 2, like the lines */
    const float *lines;
    float *sums; /* like the lines; may be NULL */
} TraitTable;

/* A row's likelihood is total * 2^highest. */
typedef struct TraitLikelihood {
    float highest;
    float total;
} TraitLikelihood;

typedef struct TraitKernels {
    /* Also adds each term, times the `weight` and the row's posterior, to its line of the sums. */
    TraitLikelihood (*weigh_row)(const TraitTable *table, const TraitTerm *terms, size_t count,
                                 float weight);
} TraitKernels;

KERNEL_DECLARE(TraitKernels, trait_kernels);
