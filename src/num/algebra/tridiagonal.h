/* The eigenvalues of a symmetric tridiagonal matrix, by the implicit QL algorithm with Wilkinson's
 * shift (Golub and Van Loan, Matrix Computations, section 8.3). Costs size^2 operations. */
#pragma once

#include "eigen_kernel.h"

typedef struct Tridiagonal {
    size_t size;
    double *diagonal;
    double *beside; /* beside[i] joins rows i and i + 1 */
} Tridiagonal;

/* One QL step. Its rotation i turned rows first + i and first + i + 1. */
typedef struct QlStep {
    const struct QlStep *earlier;
    size_t first;
    size_t count;
    Givens rotations[];
} QlStep;

/* Leaves the eigenvalues on the diagonal, in no order. Unless `steps` is NULL it gets the latest
 * step, in `arena`. Undoing them all turns column i of the identity into eigenvector i. */
MUST_CHECK Status tridiagonal_diagonalise(const Tridiagonal *matrix, Arena *arena,
                                          const QlStep **steps, Task *task);
