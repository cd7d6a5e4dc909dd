/* A correlation matrix that can be inverted, as factor analysis and networks need. */
#pragma once

#include "base/task.h"
#include "num/covariance.h"

typedef struct Invertible {
    size_t rows; /* the effective n, rounded; 0 for a table that does not say */
    Matrix correlations;
    const double *eigenvalues;
    const double *means;   /* of the columns */
    const double *spreads; /* their SDs, with divisor rows - 1 */
    Matrix covariance;     /* for a Projection: empty unless cells are missing */
    MissingTreatment treatment;
    bool smoothed; /* the correlations contradicted one another, and were adjusted */
} Invertible;

/* Fails if the matrix is singular, with its rank and the features to blame. `job` begins a
 * sentence, such as "Factor analysis", and `names` may be NULL. */
MUST_CHECK Status invertible_correlations(const Sample *sample, CorrelationMethod method,
                                          const char *job, const char *const *names, Arena *arena,
                                          Invertible *invertible, Task *task);
