/* The approximate search among many columns that few dimensions explain, as with embeddings and
 * pixels. It scans the leading principal components, and the length of what they leave of each row,
 * for more candidates than are wanted, and keeps the nearest of those by their true distance. */
#pragma once

#include "num/neighbours.h"

enum {
    PROJECTED_TRIALS = 64,
};

/* A row that was measured against all the others. */
typedef struct TrialRow {
    size_t row;
    double surrogate; /* of its k-th nearest */
} TrialRow;

typedef struct Subspace {
    double *centre;
    Matrix weights;    /* columns by components; no components if a plain scan would be as quick */
    size_t candidates; /* for each row */
    TrialRow tried[PROJECTED_TRIALS];
} Subspace;

/* Tries some rows against all, and chooses the cheapest numbers of components and candidates that
 * lose under 1% of their k nearest by Euclidean distance to other rows nearby. Linear in the cells.
 */
MUST_CHECK Status projected_plan(const Matrix *rows, size_t k, Arena *arena, Subspace *subspace,
                                 Task *task);

/* Fills `found` with squared Euclidean distances. */
MUST_CHECK Status projected_neighbours(const Matrix *rows, const Subspace *subspace,
                                       const Neighbours *found, Task *task);

/* Whether the rows that were tried have nearly all their true neighbours in `found`. The plan
 * cannot foresee that distant rows will seem near, as when they differ in one of many categories.
 */
bool projected_succeeded(const Subspace *subspace, const Neighbours *found);
