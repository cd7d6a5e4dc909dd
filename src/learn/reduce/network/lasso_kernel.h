/* The inner loops of the graphical lasso. */
#pragma once

#include "num/kernel.h"

#include <stddef.h>
#include <stdint.h>

/* One feature's lasso regression on the others, in terms of their covariances. Every list is
 * padded with zeros to `stride`, a multiple of KERNEL_MOST_LANES.
 *
 * The fitted values, covariances * coefficients, are `fitted` + `moved`. The descent only corrects
 * them, so single precision there costs no digits. */
typedef struct Lasso {
    size_t count;
    size_t stride;
    size_t feature;            /* whose own coefficient stays 0 */
    const double *covariances; /* `count` rows, with 1 on the diagonal */
    const float *rough_covariances;
    const double *targets;
    double penalty;
    double *coefficients;
    double *fitted;
    float *moved;
    uint32_t *chosen; /* room for a list of features */
} Lasso;

typedef struct LassoKernels {
    /* Computes `fitted` afresh, and clears `moved`. */
    void (*refresh)(const Lasso *lasso);

    /* One round of coordinate descent, in the given order. Returns the largest change. */
    double (*descend)(const Lasso *lasso, const uint32_t *order);
} LassoKernels;

KERNEL_DECLARE(LassoKernels, lasso_kernels);
