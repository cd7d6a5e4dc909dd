/* Exploratory factor analysis by minimum residuals (Harman and Jones, 1966). */
#pragma once

#include "learn/reduce/invertible.h"
#include "learn/reduce/projection.h"
#include "learn/reduce/rotation.h"

typedef struct FactorOptions {
    size_t count;
    RotationOptions rotation;
    CorrelationMethod correlation;
} FactorOptions;

/* Whether correlations are worth factoring. */
typedef struct Adequacy {
    double kmo;
    const double *feature_kmo;
    double chi_square; /* Bartlett's test that all the correlations are zero */
    double degrees;
    double p;
} Adequacy;

typedef struct Factors {
    Invertible source;
    Adequacy adequacy;
    Rotation rotation;
    const double *communalities;
    const bool *heywood; /* features whose unique variance fell to its lower bound */
    double residual;     /* the root mean square of the correlations left unexplained */
    double degrees;      /* of freedom; below 0, many solutions fit equally well */
    bool converged;
    Projection projection; /* Thurstone's regression scores */
} Factors;

/* Finds the loadings whose products are nearest, in least squares, to the correlations between
 * different features. Each step of the search costs features^3. `names` serve the error messages,
 * and may be NULL. */
MUST_CHECK Status factor_fit(const Sample *sample, const char *const *names, FactorOptions options,
                             Arena *arena, Factors *factors, Task *task);

/* The options must outlive their reducer. */
Reducer factor_reducer(const FactorOptions *options);
