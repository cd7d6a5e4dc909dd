/* Principal components as they are reported: perhaps rotated, and with their loadings. */
#pragma once

#include "learn/reduce/pca.h"
#include "learn/reduce/projection.h"
#include "learn/reduce/rotation.h"
#include "num/covariance.h"

enum {
    /* How many components or sources are kept at most when no number is asked for. */
    COMPONENTS_DEFAULT_MOST = 100,
};

typedef struct ComponentOptions {
    /* 0 for a default: all, or when rotating those with more variance than the average feature. */
    size_t count;
    double
        share;   /* if not 0, the count is the least that explains more than this of the variance */
    bool whiten; /* gives unrotated scores variance 1 too */
    RotationOptions rotation;
    /* The features are z-scores, and stay so where their SDs are estimated afresh: from a table, or
     * with the missing cells allowed for. */
    bool of_scores;
} ComponentOptions;

typedef struct Components {
    Pca pca;
    Projection projection; /* rotated scores have variance 1; others have their component's */
    /* Features by components, in units of each feature's SD. The structure holds correlations, and
     * so does the pattern unless the components correlate. */
    Matrix pattern;
    Matrix structure;
    Matrix correlations;  /* among rotated components; otherwise empty */
    const double *shares; /* of the total variance */
    bool converged;
    MissingTreatment treatment;
} Components;

/* Keeps fewer components than asked if the rank is lower, and fails if that is 0. Costs one
 * pca_fit and one rotation_fit. */
MUST_CHECK Status components_fit(const Matrix *matrix, ComponentOptions options, Arena *arena,
                                 Components *components, Task *task);

/* The same for any sample, through its covariances unless it is plain. */
MUST_CHECK Status components_fit_sample(const Sample *sample, ComponentOptions options,
                                        Arena *arena, Components *components, Task *task);

/* The pattern alone, for `options` that point to ComponentOptions. Z-scores are made afresh. */
MUST_CHECK Status components_refit_loadings(const void *options, const Sample *sample, Arena *arena,
                                            Matrix *loadings, Task *task);

/* The options must outlive their reducer. */
Reducer components_reducer(const ComponentOptions *options);

/* The covariances of the features with the standardised scores of a fit's components. Check the
 * arena before use. */
Matrix components_covariances(const Pca *pca, Arena *arena);

/* Divides each row by its feature's SD, in place. A constant's row becomes zeros. */
void components_standardise(const Pca *pca, const Matrix *covariances);

/* The weights that give scores of variance 1. Check the arena before use. */
Matrix components_whitening(const Pca *pca, Arena *arena);
