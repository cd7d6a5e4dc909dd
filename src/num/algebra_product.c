#include "num/algebra.h"

#include "algebra_turn.h"
#include "base/macros.h"
#include "num/kernel.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>

/* Present when OpenBLAS was built for several kinds of processor. */
void gotoblas_dynamic_init(void) __attribute__((weak));
void gotoblas_dynamic_quit(void) __attribute__((weak));

/* Older releases of OpenBLAS take Intel processors newer than themselves for a Pentium 4, whose
 * kernels are several times slower. It is then told what they can do, unless the user has chosen.
 */
__attribute__((constructor)) static void correct_blas_kernels(void) {
    const char *const variable = "OPENBLAS_CORETYPE";
    if (gotoblas_dynamic_init == NULL || strcmp(openblas_get_corename(), "Prescott") != 0 ||
        getenv(variable) != NULL || kernel_level() == KERNEL_BASELINE) {
        return;
    }
    setenv(variable, kernel_level() == KERNEL_AVX512 ? "SkylakeX" : "Haswell", 1);
    gotoblas_dynamic_quit();
    gotoblas_dynamic_init();
    unsetenv(variable);
}

static enum CBLAS_TRANSPOSE blas_side(AlgebraSide side) {
    return side == ALGEBRA_TRANSPOSED ? CblasTrans : CblasNoTrans;
}

static int stride(const Matrix *matrix) {
    return (int)size_max(matrix->columns, 1);
}

void algebra_multiply(const Matrix *left, AlgebraSide left_side, const Matrix *right,
                      AlgebraSide right_side, const Matrix *product) {
    const size_t inner = left_side == ALGEBRA_TRANSPOSED ? left->rows : left->columns;
    TAKE_BLAS_TURN;
    cblas_dgemm(CblasRowMajor, blas_side(left_side), blas_side(right_side), (int)product->rows,
                (int)product->columns, (int)inner, 1, left->values, stride(left), right->values,
                stride(right), 0, product->values, stride(product));
}

void algebra_apply(const Matrix *matrix, const double *vector, double *image) {
    /* BLAS leaves the image alone when there are no columns. */
    memset(image, 0, matrix->rows * sizeof *image);
    TAKE_BLAS_TURN;
    cblas_dgemv(CblasRowMajor, CblasNoTrans, (int)matrix->rows, (int)matrix->columns, 1,
                matrix->values, stride(matrix), vector, 1, 0, image, 1);
}

double algebra_dot(const double *first, const double *second, size_t count) {
    return cblas_ddot((int)count, first, 1, second, 1);
}

void algebra_add_multiple(double *target, double factor, const double *source, size_t count) {
    cblas_daxpy((int)count, factor, source, 1, target, 1);
}
