/* Exploratory factor analysis: loadings are extracted from the correlations, and then rotated. */
#pragma once

#include "learn/reduce/extraction.h"
#include "learn/reduce/invertible.h"
#include "learn/reduce/model_fit.h"
#include "learn/reduce/projection.h"
#include "learn/reduce/rotation.h"

typedef struct FactorOptions {
    size_t count;
    RotationOptions rotation;
    CorrelationMethod correlation;
    ExtractionMethod extraction;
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
    ModelFit fit;
    bool converged;
    Projection projection; /* Thurstone's regression scores */
} Factors;

/* Each step of the search costs features^3. `names` serve the error messages, and may be NULL. */
MUST_CHECK Status factor_fit(const Sample *sample, const char *const *names, FactorOptions options,
                             Arena *arena, Factors *factors, Task *task);

/* Its first step: the correlations, if they can be factored. */
MUST_CHECK Status factor_correlate(const Sample *sample, CorrelationMethod method,
                                   const char *const *names, Arena *arena, Invertible *source,
                                   Task *task);

typedef struct FactorTrial {
    ModelFit fit;
    bool converged;
    bool has_heywood;
} FactorTrial;

/* How well so many factors would fit, which no rotation changes. */
MUST_CHECK Status factor_try(const Invertible *source, size_t count, ExtractionMethod method,
                             FactorTrial *trial, Task *task);

/* The most factors that so many features can pin down (Ledermann, 1937). */
size_t factor_most_identified(size_t features);

/* The pattern alone, for `options` that point to FactorOptions. */
MUST_CHECK Status factor_refit_loadings(const void *options, const Sample *sample, Arena *arena,
                                        Matrix *loadings, Task *task);

/* The options must outlive their reducer. */
Reducer factor_reducer(const FactorOptions *options);
