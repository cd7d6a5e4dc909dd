/* What a family tells of its likelihood, for standard errors. A model is a list of cells: the
 * classes' weights, their means or probabilities class after class, and then any others. */
#pragma once

#include "learn/cluster/latent.h"

#define LIKELIHOOD_NONE UINT32_MAX

typedef struct Likelihood {
    const void *model;
    size_t cells;
    size_t width; /* the means or probabilities of one class */
    double *estimates;
    double *scales; /* by cell: a change over which the likelihood bends much */

    /* Each cell moves with one free parameter, or none. A parameter of a distribution also has a
     * cell that moves against it, to keep the sum at 1. */
    size_t free;
    uint32_t *follows;
    uint32_t *balances;

    /* These are called from several threads at once. The gradient is that of the rows' weighted
     * log-likelihood by each cell on its own, and holds a NaN where `at` is no model. */
    Status (*read)(const void *model, const Sample *sample, Arena *arena, void **rows, Task *task);
    Status (*gradient)(const void *model, const void *rows, const double *at, double *gradient,
                       Task *task);
} Likelihood;

/* Makes room for the cells, and fills in and frees the weights. */
MUST_CHECK Status likelihood_begin(const LatentFit *fit, size_t width, size_t cells, Arena *arena,
                                   Likelihood *likelihood, Error *error);

/* Gives a cell a free parameter of its own. */
void likelihood_free_cell(Likelihood *likelihood, size_t cell);

/* Frees `count` probabilities that share out so many rows, but for the largest, which balances the
 * others, and those on the boundary. */
void likelihood_free_distribution(Likelihood *likelihood, size_t first, size_t count, double rows);
