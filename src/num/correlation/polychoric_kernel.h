/* Counting the rows that two answers share. */
#pragma once

#include "num/kernel.h"

#include <stddef.h>
#include <stdint.h>

typedef struct PolychoricKernels {
    /* The bits that are set in both lists. */
    size_t (*count_shared)(const uint64_t *first, const uint64_t *second, size_t words);
} PolychoricKernels;

KERNEL_DECLARE(PolychoricKernels, polychoric_kernels);
