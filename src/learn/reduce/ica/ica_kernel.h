/* The pass over the rows that each iteration of FastICA makes.
 *
 * It works in single precision, and sums the blocks in double. That leaves the sources' directions
 * good to about six digits, where the default stopping rule asks for two. */
#pragma once

#include "num/kernel.h"

#include <stddef.h>

enum {
    ICA_BLOCK_ROWS = 256,
};

typedef struct IcaKernels {
    /* With g = tanh(unmixing * block), adds g * block' to the first count^2 sums, and the squares
     * of each row of g to the next `count`. `block` and `spare` are count by ICA_BLOCK_ROWS. */
    void (*add_block)(const float *block, const float *unmixing, size_t count, float *spare,
                      double *sums);
} IcaKernels;

KERNEL_DECLARE(IcaKernels, ica_kernels);
