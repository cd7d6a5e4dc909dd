/* Latent classes as a model for em.h. Its parameters are the square roots of each class's weight
 * and probabilities, class after class. Any such numbers make a model once they are squared and
 * brought to a sum of 1, so a leap cannot overshoot a probability that is on its way to 0. */
#pragma once

#include "lca_pass.h"

/* Keeps every pattern possible, and lets a probability come back from the boundary. */
#define LCA_LEAST_PROBABILITY 1e-11

typedef struct LcaModel {
    const Patterns *patterns;
    size_t classes;
    const double *overall; /* the parameters of one class that holds all the rows */
    const double *units;
} LcaModel;

/* Keeps the pointer to `patterns`. */
MUST_CHECK Status lca_model_create(const Patterns *patterns, size_t classes, Arena *arena,
                                   LcaModel *model, Task *task);

/* Keeps the pointer that it is given. */
EmModel lca_model_for_em(const LcaModel *model);

/* Fills the weights and probabilities that the parameters stand for. */
MUST_CHECK Status lca_model_read(const LcaModel *model, const double *parameters,
                                 const LatentClasses *classes, Task *task);
