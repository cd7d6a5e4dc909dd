/* Linear algebra that gives the same bits on every processor and for any number of threads.
 *
 * BLAS and LAPACK cannot promise that: they choose their order of addition by the processor, and a
 * map or a clustering can magnify a last digit into another answer. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

typedef enum AlgebraSide {
    ALGEBRA_PLAIN,
    ALGEBRA_TRANSPOSED,
} AlgebraSide;

typedef struct Eigen {
    double *values; /* all of them, from the largest down */
    Matrix vectors; /* one of length 1 in each row, for the first values */
} Eigen;

/* ---- Products on the calling thread, for small matrices and for use inside parallel loops */

/* Overwrites `product`, which has the right shape and shares no memory with the factors. */
void algebra_multiply(const Matrix *left, AlgebraSide left_side, const Matrix *right,
                      AlgebraSide right_side, const Matrix *product);

/* image = matrix * vector. */
void algebra_apply(const Matrix *matrix, const double *vector, double *image);

double algebra_dot(const double *first, const double *second, size_t count);

/* target += factor * source. */
void algebra_add_multiple(double *target, double factor, const double *source, size_t count);

/* ---- Passes over many rows, on the task's threads. A NULL `centre` stands for zeros. */

/* (matrix - centre) * weights, with `centre` taken from every row. */
MUST_CHECK Status algebra_project(const Matrix *matrix, const double *centre, const Matrix *weights,
                                  Arena *arena, Matrix *product, Task *task);

/* Fills `means`, one for each column. */
MUST_CHECK Status algebra_means(const Matrix *matrix, double *means, Task *task);

/* (matrix - centre)' (matrix - centre), both triangles. Costs rows * columns^2 operations. */
MUST_CHECK Status algebra_gram(const Matrix *matrix, const double *centre, Arena *arena,
                               Matrix *gram, Task *task);

/* The same about the means, which it finds in the same pass. */
MUST_CHECK Status algebra_centred_gram(const Matrix *matrix, double *means, Arena *arena,
                                       Matrix *gram, Task *task);

/* The covariances with divisor rows - 1. Also fills `means`, unless that is NULL. */
MUST_CHECK Status algebra_covariance(const Matrix *matrix, double *means, Arena *arena,
                                     Matrix *covariance, Task *task);

/* ---- Decompositions. They fail on values that are not finite. */

/* Every eigenvalue of a symmetric matrix, and the vectors of the largest `vectors` (0 to all).
 * Costs size^3 operations, and about 7 size^2 more for each vector. */
MUST_CHECK Status algebra_eigen(const Matrix *symmetric, size_t vectors, Arena *arena, Eigen *eigen,
                                Task *task);

/* Replaces the diagonal of a symmetric tridiagonal matrix by its eigenvalues, from the lowest up,
 * and spoils the values `beside` it. The squares of both must be in range. */
MUST_CHECK Status algebra_tridiagonal_values(double *diagonal, double *beside, size_t size,
                                             Error *error);

/* Overwrites `nearest`, which may be `square`, with the orthogonal factor of its polar
 * decomposition: U V' for the singular value decomposition U S V'. */
MUST_CHECK Status algebra_nearest_orthogonal(const Matrix *square, const Matrix *nearest,
                                             Task *task);

/* Replaces a symmetric matrix by the lower triangular L of L L', with zeros above the diagonal.
 * False, with the matrix spoilt, unless it is positive definite. */
MUST_CHECK bool algebra_cholesky(const Matrix *symmetric);

/* These three take the L of algebra_cholesky. The logarithm is that of det(L L'). */
double algebra_cholesky_log_determinant(const Matrix *lower);

/* Replaces each row b of `sides` by the x of L L' x = b. */
void algebra_cholesky_solve(const Matrix *lower, const Matrix *sides);

/* Replaces L by its inverse, which is lower triangular too and whitens: L^-1 (x - mean). */
void algebra_invert_lower(const Matrix *lower);

/* The inverse of any square matrix; fails if it is singular. */
MUST_CHECK Status algebra_inverse(const Matrix *square, Arena *arena, Matrix *inverse,
                                  Error *error);
