#pragma once

#include "num/kernel.h"
#include "packed.h"

/* A tile's side: a cache line of floats. */
enum {
    PACKED_TILE = 16,
};

typedef struct PackedKernels {
    /* As packed_set_plain_rows, for native floats or doubles in whole tiles. */
    bool (*turn)(const PackedRun *first, size_t columns, const Draft *drafts, size_t first_row);
} PackedKernels;

KERNEL_DECLARE(PackedKernels, packed_kernels);
