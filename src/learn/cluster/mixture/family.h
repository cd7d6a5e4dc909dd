/* What a family of distributions gives to latent.c. `parameters` are those of its Model. */
#pragma once

#include "base/random.h"
#include "em.h"
#include "information.h"

/* Where to put what a model says of each row. Any may be NULL. */
typedef struct RowScores {
    int32_t *labels; /* the likeliest class, from 1 */
    double *probabilities;
    double *log_likelihoods;
    double *total; /* of those, each times its row's weight */
} RowScores;

typedef struct LatentFamily {
    /* Fills `search`, and the fit's model, weights, parameters, change_of_units and degenerate. */
    Status (*maximise)(const LatentOptions *options, const Sample *sample, uint64_t seed,
                       Arena *arena, EmFit *search, LatentFit *fit, Task *task);

    Status (*score)(const void *parameters, const Sample *sample, RowScores scores, Task *task);

    /* Gives the fit a model whose class c is the present one's class order[c], and its weights. */
    Status (*reorder)(const uint32_t *order, Arena *arena, LatentFit *fit, Task *task);

    /* Fills each row from the class, counted from 0, that `classes` gives it. */
    Status (*draw)(const void *parameters, const uint32_t *classes, Random *random,
                   const Matrix *rows, Task *task);

    Status (*describe)(const LatentFit *fit, Arena *arena, Likelihood *likelihood, Task *task);
} LatentFamily;

/* One of `count` outcomes, from 0. */
static inline uint32_t latent_draw(const double *probabilities, size_t count, Random *random) {
    double rest = random_uniform(random);
    uint32_t outcome = 0;
    for (size_t index = 0; index + 1 < count; index++) {
        rest -= probabilities[index];
        outcome += rest >= 0;
    }
    return outcome;
}

/* With one class there is one maximum, and one start will do. */
static inline EmOptions latent_effort(const LatentOptions *options) {
    return (EmOptions){options->classes == 1 ? 1 : options->starts, options->max_iterations,
                       options->tolerance};
}
