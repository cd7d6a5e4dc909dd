/* Exact distances from one row to several. */
#pragma once

#include "num/kernel.h"
#include "num/matrix.h"

typedef struct MeasureKernels {
    /* metric_squared_distance, to the bit, from `row` to each of `count` rows of the matrix. */
    void (*measure)(const double *row, const Matrix *matrix, const uint32_t *others, size_t count,
                    double *squares);
} MeasureKernels;

KERNEL_DECLARE(MeasureKernels, measure_kernels);
