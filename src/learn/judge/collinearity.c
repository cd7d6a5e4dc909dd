#include "learn/judge/collinearity.h"

#include "base/elementary.h"
#include "num/algebra.h"
#include "num/correlation.h"

#include <math.h>

enum {
    ROWS_PER_COLUMN = 3,
};

static const double determined_share = 0.99;
static const double ridge = 1e-8;

/* The last pivot of the correlations' Cholesky factor is the root of the unexplained share. */
Status collinearity_of_last(const Matrix *matrix, bool *determined, Task *task) {
    *determined = false;
    if (matrix->rows < ROWS_PER_COLUMN * matrix->columns) {
        return STATUS_OK;
    }

    SCRATCH(scratch);
    Matrix correlations;
    TRY(algebra_covariance(matrix, NULL, scratch, &correlations, task));
    correlation_from_covariance(&correlations);
    for (size_t cell = 0; cell < matrix->columns * matrix->columns; cell++) {
        double *value = &correlations.values[cell];
        *value = cell % (matrix->columns + 1) == 0 ? 1 + ridge : isfinite(*value) ? *value : 0;
    }

    const size_t last = matrix->columns - 1;
    *determined = algebra_cholesky(&correlations) &&
                  real_square(matrix_row(&correlations, last)[last]) <= 1 - determined_share;
    return STATUS_OK;
}
