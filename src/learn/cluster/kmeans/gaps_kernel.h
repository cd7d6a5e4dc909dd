/* Assigning rows that lack cells: each is measured on the cells that it has. */
#pragma once

#include "kmeans_kernel.h"

enum {
    GAPS_PANEL = 8, /* centroids that are measured together */
};

typedef struct GapsKernels {
    /* As KmeansKernels' own, for the rows of the assignment's sample. `panels` holds the centroids,
     * GAPS_PANEL at a time and then column by column. */
    size_t (*assign)(const Assignment *assignment, const double *panels, size_t begin, size_t end,
                     const Tally *tally);
} GapsKernels;

KERNEL_DECLARE(GapsKernels, gaps_kernels);
