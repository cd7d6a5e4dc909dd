/* The loops under num/algebra.h's small products. */
#pragma once

#include "num/kernel.h"
#include "num/matrix.h"

/* A matrix or its transpose: the value in row r and column c is at r * down + c * across. */
typedef struct Factor {
    const double *values;
    size_t down;
    size_t across;
} Factor;

typedef struct ProductKernels {
    double (*dot)(const double *first, const double *second, size_t count);
    void (*add_multiple)(double *target, double factor, const double *source, size_t count);

    /* product += left * right. Each value takes its `inner` terms one by one, in order. */
    void (*add_product)(const Factor *left, const Factor *right, size_t inner,
                        const Matrix *product);
} ProductKernels;

KERNEL_DECLARE(ProductKernels, product_kernels);
