/* The minimum covariance determinant: the mean and covariance of the rows that lie most tightly. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

typedef struct Ellipsoid {
    double *centre;
    Matrix whitener;        /* the inverse of the covariance's Cholesky factor */
    double log_determinant; /* minus infinity if the covariance is singular */
} Ellipsoid;

Ellipsoid ellipsoid_create(Arena *arena, size_t columns);

/* The mean of the chosen rows, and their covariance with divisor `count`. */
MUST_CHECK Status ellipsoid_fit(const Matrix *matrix, const uint32_t *rows, size_t count,
                                Ellipsoid *ellipsoid, Task *task);

/* The squared Mahalanobis distance of every row. */
MUST_CHECK Status ellipsoid_distances(const Ellipsoid *ellipsoid, const Matrix *matrix,
                                      double *distances, Task *task);

/* Searches for the `support` rows of least determinant. The result is singular if it comes upon
 * that large a share of the rows in one plane. */
MUST_CHECK Status mcd_search(const Matrix *matrix, size_t support, uint64_t seed, Arena *arena,
                             Ellipsoid *best, Task *task);
