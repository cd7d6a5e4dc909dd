#pragma once

#include "num/kernel.h"

#include <stddef.h>
#include <stdint.h>

/* Rows of floats, each padded with zeros to a `stride` that is a multiple of KERNEL_MOST_LANES. */
typedef struct Indicators {
    size_t rows;
    size_t columns;
    size_t stride;
    float *values;
} Indicators;

typedef struct TaxometricKernels {
    /* Over the `count` rows in `chosen`, fills the columns' `sums`, and the sums of their products
     * on and above the diagonal of `products`, which is stride by stride. */
    void (*moments)(const Indicators *indicators, const uint32_t *chosen, size_t count, float *sums,
                    float *products);
} TaxometricKernels;

KERNEL_DECLARE(TaxometricKernels, taxometric_kernels);
