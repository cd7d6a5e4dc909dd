#pragma once

#include "num/kernel.h"

#include <stddef.h>
#include <stdint.h>

enum {
    /* A bucket is 1/400 of a standard deviation wide. */
    TWIN_BUCKETS = 4096,
};

typedef struct TwinKernels {
    /* Standard normal numbers, the same at every level for one key. */
    void (*normals)(uint64_t key, double *values, size_t count);

    /* Each standard normal value's bucket, rising with the value. */
    void (*buckets)(const double *values, int32_t *buckets, size_t count);
} TwinKernels;

KERNEL_DECLARE(TwinKernels, twin_kernels);
