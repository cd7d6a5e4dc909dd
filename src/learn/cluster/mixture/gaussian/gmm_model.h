/* A Gaussian mixture as a model for em.h: its steps (gmm_model.c), its starts (gmm_starts.c) and
 * the fits that do not count (gmm_collapse.c). */
#pragma once

#include "../em.h"
#include "learn/cluster/kmeans.h"
#include "mixture.h"

/* Values that differ by a smaller share of their size differ only by rounding. */
#define GMM_ROUNDING 1e-14

/* The share of a variance that is lost to rounding where one column repeats others. */
#define GMM_ROUNDING_SHARE 1e-13

typedef struct GmmModel {
    GmmShape shape;
    size_t components;
    MixtureRows rows;
    MixtureRows filled; /* the same, with its column's mean in each missing cell, for the starts */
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

/* Has fewer components than the options ask for if the distinct rows are fewer. */
MUST_CHECK Status gmm_model_create(const LatentOptions *options, const Sample *sample,
                                   uint64_t seed, Arena *arena, GmmModel *model, Task *task);

/* The same model on some of its rows. */
MUST_CHECK Status gmm_model_thin(const GmmModel *model, const uint32_t *rows, size_t count,
                                 Arena *arena, GmmModel *thinned, Task *task);

/* Keeps the pointer that it is given. */
EmModel gmm_model_for_em(const GmmModel *model);

/* Whether a factored mixture's component has too little spread for its density to mean anything. */
bool gmm_model_has_collapsed(const GmmModel *model, const Mixture *mixture, size_t component);

/* Whether it is empty, or repeats an earlier one, so that this is a fit with a lower k. */
bool gmm_model_is_redundant(const GmmModel *model, const Mixture *mixture, size_t component);

/* A rough k-means solution, with `starts` starts of its own. */
MUST_CHECK Status gmm_guess(const Matrix *matrix, size_t components, size_t starts, uint64_t seed,
                            Arena *arena, Kmeans *guess, Task *task);

/* Gives a mixture the moments of the filled rows, in the components that `labels` give them. */
MUST_CHECK Status gmm_fit_labelled(const GmmModel *model, const int32_t *labels,
                                   const Mixture *mixture, Task *task);

/* An EmModel's `start` and `vary`, on a GmmWorkspace. */
MUST_CHECK Status gmm_start(void *context, size_t index, uint64_t seed, double *parameters,
                            Task *task);
MUST_CHECK Status gmm_vary(void *context, const double *origin, size_t index, uint64_t seed,
                           double *parameters, Task *task);
