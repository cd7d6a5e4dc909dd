/* The expectation step of latent classes and the counts for its maximisation. Four classes lie side
 * by side, as one Quad, and a table has all its Quads for the first four before those of the next.
 */
#pragma once

#include "answers.h"
#include "num/kernel.h"

enum {
    LCA_LANES = 4,
    LCA_BLOCK = 8,  /* patterns in registers at once */
    LCA_TILE = 128, /* patterns */
};

typedef double Quad
    __attribute__((vector_size(LCA_LANES * sizeof(double)), aligned(sizeof(double)), may_alias));

typedef struct LcaTile {
    const Patterns *patterns;
    size_t quads;
    size_t first;
    size_t count;                     /* a multiple of LCA_BLOCK */
    Quad *joint;                      /* quads by LCA_TILE: in proportion to the probabilities */
    double totals[LCA_TILE];          /* of those */
    double log_likelihoods[LCA_TILE]; /* without the weights */
} LcaTile;

/* A table by category begins with one more line, for the classes themselves. */
typedef struct LcaKernels {
    /* From probabilities by category to those by cell, with the weights in the first bundle's. */
    void (*expand)(const Patterns *patterns, const Quad *by_category, Quad *by_cell);

    /* From counts by cell, which it spoils, to those by category. Takes one quad, as expand does.
     */
    void (*collapse)(const Patterns *patterns, Quad *by_cell, Quad *by_category);

    /* Fills the tile, and returns its log-likelihood. */
    double (*expect)(const Quad *probabilities, LcaTile *tile);

    /* Adds each pattern's weight, shared among the classes, to its cells. */
    void (*count)(const LcaTile *tile, Quad *counts);
} LcaKernels;

KERNEL_DECLARE(LcaKernels, lca_kernels);
