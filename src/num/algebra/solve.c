/* Cholesky's factor, what it solves, and inverses (Golub and Van Loan, Matrix Computations,
 * chapters 3 and 4). */
#include "num/algebra.h"

#include "base/elementary.h"

#include <math.h>
#include <string.h>

/* Replaces the first `count` values b by the x of L x = b. */
static void substitute_forward(const Matrix *lower, double *values, size_t count) {
    for (size_t row = 0; row < count; row++) {
        const double *known = matrix_row(lower, row);
        values[row] = (values[row] - algebra_dot(known, values, row)) / known[row];
    }
}

bool algebra_cholesky(const Matrix *symmetric) {
    for (size_t row = 0; row < symmetric->rows; row++) {
        double *values = matrix_row(symmetric, row);
        substitute_forward(symmetric, values, row);

        const double left = values[row] - algebra_dot(values, values, row);
        if (!(left > 0 && isfinite(left))) {
            return false;
        }
        values[row] = sqrt(left);
        memset(values + row + 1, 0, (symmetric->columns - row - 1) * sizeof *values);
    }
    return true;
}

double algebra_cholesky_log_determinant(const Matrix *lower) {
    double sum = 0;
    for (size_t row = 0; row < lower->rows; row++) {
        sum += real_log(matrix_row(lower, row)[row]);
    }
    return 2 * sum;
}

void algebra_cholesky_solve(const Matrix *lower, const Matrix *sides) {
    for (size_t side = 0; side < sides->rows; side++) {
        double *values = matrix_row(sides, side);
        substitute_forward(lower, values, lower->rows);
        for (size_t row = lower->rows; row-- > 0;) {
            values[row] /= matrix_row(lower, row)[row];
            algebra_add_multiple(values, -values[row], matrix_row(lower, row), row);
        }
    }
}

/* Each row of the inverse is a mix of those above it, and can take the place of its own weights. */
void algebra_invert_lower(const Matrix *lower) {
    for (size_t row = 0; row < lower->rows; row++) {
        double *values = matrix_row(lower, row);
        values[row] = 1 / values[row];
        for (size_t above = 0; above < row; above++) {
            const double weight = -values[above] * values[row];
            algebra_add_multiple(values, weight, matrix_row(lower, above), above);
            values[above] = weight * matrix_row(lower, above)[above];
        }
    }
}

static size_t find_pivot(const Matrix *matrix, size_t column) {
    size_t pivot = column;
    for (size_t row = column + 1; row < matrix->rows; row++) {
        if (fabs(matrix_row(matrix, row)[column]) > fabs(matrix_row(matrix, pivot)[column])) {
            pivot = row;
        }
    }
    return pivot;
}

/* Brings the pivot's row up to `row`, with a 1 on the diagonal. */
static void raise_pivot(const Matrix *matrix, size_t pivot, size_t row) {
    double *from = matrix_row(matrix, pivot);
    double *to = matrix_row(matrix, row);
    const double divisor = from[row];
    for (size_t column = 0; column < matrix->columns; column++) {
        const double value = from[column];
        from[column] = to[column];
        to[column] = value / divisor;
    }
}

/* Gauss-Jordan elimination turns the matrix into the identity, and an identity beside it into the
 * inverse. */
Status algebra_inverse(const Matrix *square, Arena *arena, Matrix *inverse, Error *error) {
    const size_t size = square->rows;
    SCRATCH(scratch);
    const Matrix both = matrix_create(scratch, size, 2 * size);
    *inverse = matrix_create(arena, size, size);
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));
    for (size_t row = 0; row < size; row++) {
        memcpy(matrix_row(&both, row), matrix_row(square, row), size * sizeof(double));
        matrix_row(&both, row)[size + row] = 1;
    }

    for (size_t column = 0; column < size; column++) {
        const size_t pivot = find_pivot(&both, column);
        if (!isnormal(matrix_row(&both, pivot)[column])) {
            return FAIL(error,
                        "A matrix has no inverse, because some of its columns repeat the others. "
                        "Ask for fewer components, or leave out redundant features.");
        }
        raise_pivot(&both, pivot, column);
        for (size_t row = 0; row < size; row++) {
            double *values = matrix_row(&both, row);
            if (row != column) {
                algebra_add_multiple(values, -values[column], matrix_row(&both, column), 2 * size);
            }
        }
    }

    for (size_t row = 0; row < size; row++) {
        memcpy(matrix_row(inverse, row), matrix_row(&both, row) + size, size * sizeof(double));
    }
    return STATUS_OK;
}
