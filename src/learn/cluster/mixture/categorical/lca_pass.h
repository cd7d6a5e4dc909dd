/* Passes over the patterns. A table has a line for the classes' weights and one for each category,
 * and a column for each class. */
#pragma once

#include "../family.h"
#include "lca_kernel.h"

/* Each chunk of patterns has its own counts, which are added in order. */
typedef struct LcaPass {
    const Patterns *patterns;
    const LcaKernels *kernels;
    size_t classes;
    size_t quads;
    size_t lines;
    size_t chunk_patterns;
    size_t chunk_count;

    double *probabilities;   /* a table, which the caller fills */
    double *counts;          /* a table for each chunk; after a pass, the first holds the totals */
    double *log_likelihoods; /* by chunk */
    Quad *by_cell;           /* the probabilities again */
    Quad *spare;             /* for each worker: counts by cell, and a tile's probabilities */
} LcaPass;

/* Where a class's column begins in a table. Its lines are LCA_LANES apart. */
static inline size_t lca_column(const LcaPass *pass, size_t class) {
    return class / LCA_LANES * pass->lines * LCA_LANES + class % LCA_LANES;
}

/* Keeps the pointer to `patterns`. */
MUST_CHECK Status lca_pass_create(const Patterns *patterns, size_t classes, Arena *arena,
                                  LcaPass *pass, Task *task);

void lca_pass_load(const LcaPass *pass, const LatentClasses *model);

/* Fills the counts that each class expects. */
MUST_CHECK Status lca_pass_count(const LcaPass *pass, double *log_likelihood, Task *task);

/* Fills each pattern's probabilities of the classes, and its log-likelihood. */
MUST_CHECK Status lca_pass_score(const LcaPass *pass, const Matrix *probabilities,
                                 double *log_likelihoods, Task *task);
