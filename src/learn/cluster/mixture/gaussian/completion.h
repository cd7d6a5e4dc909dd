/* Rows with missing cells (Ghahramani & Jordan, 1994). For each component in turn, a missing cell
 * takes its expected value given the rest of its row, so that the kernels see complete rows. The
 * spread about those values then corrects the density and the second moments.
 *
 * With correlations and m cells missing, a row costs m * columns, and each new pattern m^3. */
#pragma once

#include "mixture.h"

/* One worker's room, and the tile that it is on. */
typedef struct Completion {
    const MixtureRows *source;
    Matrix precisions;
    size_t first;
    size_t count;

    double *rows; /* copies of the tile's, with one component's expected values */
    double *by_column;
    Matrix expected;     /* by component: a value for each of the tile's missing cells */
    Matrix spreads;      /* by component: their covariances, row after row */
    double *corrections; /* by row, of one component's log density */
    double *spare;
} Completion;

/* Allocates as arena_allocate does. */
Completion completion_create(const Mixture *mixture, const MixturePass *pass, Arena *arena);

/* What a pass needs of a factored mixture: the inverses of its covariance matrices, or without
 * correlations the log density of each column at its mean. */
MUST_CHECK Status completion_find_precisions(const Mixture *mixture, const Matrix *precisions,
                                             Task *task);

/* Points the tile, which begins at row `first`, to copies of its rows. */
void completion_begin(Completion *completion, size_t first, MixtureTile *tile);

/* Before a component's log densities are found, and after. */
MUST_CHECK Status completion_estimate(const Completion *completion, const Mixture *mixture,
                                      size_t component, Task *task);
void completion_correct_densities(const Completion *completion, size_t component,
                                  const MixtureTile *tile);

/* Before its moments are summed: puts its expected values back, and adds the spread about them. */
void completion_restore(const Completion *completion, size_t component);
void completion_add_spreads(const Completion *completion, const Mixture *mixture, size_t component,
                            const MixtureTile *tile, const Moments *moments);
