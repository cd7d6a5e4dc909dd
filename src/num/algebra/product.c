#include "num/algebra.h"

#include "product_kernel.h"

#include <string.h>

static Factor factor_of(const Matrix *matrix, AlgebraSide side) {
    return side == ALGEBRA_TRANSPOSED ? (Factor){matrix->values, 1, matrix->columns}
                                      : (Factor){matrix->values, matrix->columns, 1};
}

void algebra_multiply(const Matrix *left, AlgebraSide left_side, const Matrix *right,
                      AlgebraSide right_side, const Matrix *product) {
    const size_t inner = left_side == ALGEBRA_TRANSPOSED ? left->rows : left->columns;
    const Factor factors[] = {factor_of(left, left_side), factor_of(right, right_side)};
    memset(product->values, 0, product->rows * product->columns * sizeof(double));
    KERNEL_CHOOSE(product_kernels)->add_product(&factors[0], &factors[1], inner, product);
}

void algebra_apply(const Matrix *matrix, const double *vector, double *image) {
    const ProductKernels *kernels = KERNEL_CHOOSE(product_kernels);
    for (size_t row = 0; row < matrix->rows; row++) {
        image[row] = kernels->dot(matrix_row(matrix, row), vector, matrix->columns);
    }
}

double algebra_dot(const double *first, const double *second, size_t count) {
    return KERNEL_CHOOSE(product_kernels)->dot(first, second, count);
}

void algebra_add_multiple(double *target, double factor, const double *source, size_t count) {
    KERNEL_CHOOSE(product_kernels)->add_multiple(target, factor, source, count);
}
