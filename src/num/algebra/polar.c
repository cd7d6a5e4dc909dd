/* Hestenes's one-sided Jacobi method turns pairs of rows until all are orthogonal, which gives the
 * singular value decomposition (Golub and Van Loan, Matrix Computations, section 8.6). It starts
 * from the eigenvectors of square * square', so there is seldom anything left to turn. */
#include "num/algebra.h"

#include "unit.h"

#include <float.h>
#include <math.h>

enum {
    MOST_SWEEPS = 30,
};

/* A row of the scaled matrix with no more than this is rounding, and has no direction. */
static const double least_squares = DBL_EPSILON * DBL_EPSILON;

/* square = left' * right, where left is orthogonal. */
typedef struct Factors {
    Matrix left;
    Matrix right;
} Factors;

static double row_product(const Matrix *matrix, size_t first, size_t second) {
    return algebra_dot(matrix_row(matrix, first), matrix_row(matrix, second), matrix->columns);
}

static void turn_rows(const Matrix *matrix, size_t first, size_t second, double tangent) {
    const double cosine = 1 / sqrt(1 + tangent * tangent);
    const double sine = cosine * tangent;
    double *upper = matrix_row(matrix, first);
    double *lower = matrix_row(matrix, second);
#pragma omp simd
    for (size_t column = 0; column < matrix->columns; column++) {
        const double value = upper[column];
        upper[column] = cosine * value - sine * lower[column];
        lower[column] = sine * value + cosine * lower[column];
    }
}

/* False if the two rows of the right factor were orthogonal already. */
static bool make_orthogonal(const Factors *factors, size_t first, size_t second) {
    const double upper = row_product(&factors->right, first, first);
    const double lower = row_product(&factors->right, second, second);
    const double overlap = row_product(&factors->right, first, second);
    const double rounding = (double)factors->right.columns * DBL_EPSILON;
    if (upper <= least_squares || lower <= least_squares ||
        fabs(overlap) <= rounding * sqrt(upper * lower)) {
        return false;
    }

    const double ratio = (lower - upper) / (2 * overlap);
    const double tangent = 1 / (ratio + copysign(sqrt(ratio * ratio + 1), ratio));
    turn_rows(&factors->left, first, second, tangent);
    turn_rows(&factors->right, first, second, tangent);
    return true;
}

static Status sweep(const Factors *factors, Task *task) {
    bool turned = true;
    for (size_t count = 0; turned && count < MOST_SWEEPS; count++) {
        turned = false;
        for (size_t first = 0; first < factors->right.rows; first++) {
            for (size_t second = first + 1; second < factors->right.rows; second++) {
                turned |= make_orthogonal(factors, first, second);
            }
            TRY(task_check(task));
        }
    }
    return STATUS_OK;
}

/* Gives the row length 1, or 0 if it has no direction, and returns the length that it had. */
static double normalise(const Matrix *matrix, size_t row) {
    const double squares = row_product(matrix, row, row);
    const double length = squares > least_squares ? sqrt(squares) : 0;
    for (size_t column = 0; column < matrix->columns; column++) {
        matrix_row(matrix, row)[column] *= length > 0 ? 1 / length : 0;
    }
    return length;
}

/* Fills an empty row with the part of an axis that the other rows leave over. */
static void complete(const Matrix *matrix, size_t row) {
    size_t freest = 0;
    double least = INFINITY;
    for (size_t column = 0; column < matrix->columns; column++) {
        double squares = 0;
        for (size_t other = 0; other < matrix->rows; other++) {
            squares += matrix_row(matrix, other)[column] * matrix_row(matrix, other)[column];
        }
        freest = squares < least ? column : freest;
        least = fmin(least, squares);
    }

    double *values = matrix_row(matrix, row);
    values[freest] = 1;
    for (size_t other = 0; other < matrix->rows; other++) {
        if (other != row) {
            algebra_add_multiple(values, -row_product(matrix, row, other),
                                 matrix_row(matrix, other), matrix->columns);
        }
    }
    normalise(matrix, row);
}

Status algebra_nearest_orthogonal(const Matrix *square, const Matrix *nearest, Task *task) {
    const size_t size = square->rows;
    double unit;
    TRY(unit_find(square->values, size * size, &unit, &task->error));

    SCRATCH(scratch);
    const Matrix scaled = matrix_create(scratch, size, size);
    Factors factors = {.right = matrix_create(scratch, size, size)};
    TRY(arena_check(scratch, &task->error));
    algebra_add_multiple(scaled.values, 1 / unit, square->values, size * size);

    Eigen eigen;
    algebra_multiply(&scaled, ALGEBRA_PLAIN, &scaled, ALGEBRA_TRANSPOSED, &factors.right);
    TRY(algebra_eigen(&factors.right, size, scratch, &eigen, task));
    factors.left = eigen.vectors;
    algebra_multiply(&factors.left, ALGEBRA_PLAIN, &scaled, ALGEBRA_PLAIN, &factors.right);
    TRY(sweep(&factors, task));

    for (size_t row = 0; row < size; row++) {
        eigen.values[row] = normalise(&factors.right, row);
    }
    for (size_t row = 0; row < size; row++) {
        if (eigen.values[row] == 0) {
            complete(&factors.right, row);
        }
    }
    algebra_multiply(&factors.left, ALGEBRA_TRANSPOSED, &factors.right, ALGEBRA_PLAIN, nearest);
    return STATUS_OK;
}
