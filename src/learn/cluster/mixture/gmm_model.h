/* A Gaussian mixture as a model for em.h: its steps (gmm_model.c), its starts (gmm_starts.c) and
 * the fits that do not count (gmm_collapse.c). */
#pragma once

#include "em.h"
#include "learn/cluster/kmeans.h"
#include "mixture.h"

/* Values that differ by a smaller share of their size differ only by rounding. */
#define GMM_ROUNDING 1e-14

/* The share of a variance that is lost to rounding where one column repeats others. */
#define GMM_ROUNDING_SHARE 1e-13

typedef struct GmmModel {
    GmmShape shape;
    size_t components;
    Matrix matrix;
    Ridges ridges;
    const double *floors; /* by column: the variance of a component that has collapsed */
    const double *units;  /* by parameter */
    const Kmeans *guess;  /* for the first start, or NULL to have a quick one made */
    const Mixture *whole; /* the rows as one component; NULL if there is only the first start */
} GmmModel;

typedef struct GmmWorkspace {
    const GmmModel *model;
    Mixture mixture;
    MixturePass pass;
} GmmWorkspace;

/* The model keeps the pointer to `guess`, and has as many components as that has clusters. */
MUST_CHECK Status gmm_model_create(const GmmForm *form, size_t starts, const Matrix *matrix,
                                   const Kmeans *guess, Arena *arena, GmmModel *model, Task *task);

/* Keeps the pointer that it is given. */
EmModel gmm_model_for_em(const GmmModel *model);

/* Whether a factored mixture's component has too little spread for its density to mean anything. */
bool gmm_model_has_collapsed(const GmmModel *model, const Mixture *mixture, size_t component);

/* Whether it is empty, or repeats an earlier one, so that this is a fit with a lower k. */
bool gmm_model_is_redundant(const GmmModel *model, const Mixture *mixture, size_t component);

/* A rough k-means solution, with `starts` starts of its own. */
MUST_CHECK Status gmm_guess(const Matrix *matrix, size_t components, size_t starts, uint64_t seed,
                            Arena *arena, Kmeans *guess, Task *task);

/* An EmModel's `start` and `vary`, on a GmmWorkspace. */
MUST_CHECK Status gmm_start(void *context, size_t index, uint64_t seed, double *parameters,
                            Task *task);
MUST_CHECK Status gmm_vary(void *context, const double *origin, size_t index, uint64_t seed,
                           double *parameters, Task *task);
