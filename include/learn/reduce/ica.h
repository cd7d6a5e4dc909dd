/* Independent component analysis, by FastICA (Hyvarinen and Oja, 2000). */
#pragma once

#include "learn/reduce/projection.h"

typedef struct IcaOptions {
    size_t count; /* 0 for the rank, up to COMPONENTS_DEFAULT_MOST */
    size_t most_iterations;
    double tolerance;
    size_t starts; /* 0 for as many as are cheap, up to 20 */
} IcaOptions;

/* Sources have variance 1 with divisor rows, and go by falling share of the features' variance. */
typedef struct Ica {
    Projection projection;
    Matrix loadings; /* the correlation of each feature with each source */
    const double *shares;
    /* How far each source is from a normal distribution, in standard errors: negative for heavy
     * tails, and positive for light ones or two peaks. */
    const double *departures;
    double chance_limit;   /* for the size of a departure */
    size_t normal_sources; /* those within that limit; two or more cannot be told apart */
    size_t iterations;
    bool converged;
    size_t starts;
    size_t replicated; /* the starts that reached these sources' contrast */
} Ica;

/* Hyvarinen's symmetric FastICA with the log cosh contrast, on the whitened principal components.
 * Keeps the start whose sources are furthest from normal, and a converged one if there is any.
 * Each iteration costs rows * count^2. Fails, with the rank, if that is below the count. */
MUST_CHECK Status ica_fit(const Matrix *matrix, IcaOptions options, uint64_t seed, Arena *arena,
                          Ica *ica, Task *task);

/* The options must outlive their reducer. */
Reducer ica_reducer(const IcaOptions *options);
