/* Passes over a run of values that skip the missing ones. `count` is a multiple of
 * KERNEL_MOST_LANES: pad with NaN. */
#pragma once

#include "table/summary.h"

#include "num/kernel.h"

typedef struct SummaryKernels {
    /* Updates the summary's count, min and max. */
    void (*extend)(const double *values, size_t count, Summary *summary);

    /* The sum of value * factor. Clears `*whole` on meeting a fraction. */
    double (*sum)(const double *values, size_t count, double factor, bool *whole);

    /* The sum of (value * factor - centre) squared. */
    double (*squares)(const double *values, size_t count, double factor, double centre);

    /* Adds the sums of its first four powers to `sums`. */
    void (*powers)(const double *values, size_t count, double factor, double centre, double *sums);

    /* (value - low) * density, held between 0 and `last`; last + 1 for a missing value. */
    void (*place)(const double *values, size_t count, double low, double density, double last,
                  double *places);
} SummaryKernels;

KERNEL_DECLARE(SummaryKernels, summary_kernels);
