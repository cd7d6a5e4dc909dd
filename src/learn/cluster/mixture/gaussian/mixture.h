/* The two steps of expectation-maximisation for a Gaussian mixture: passes over the rows (pass.c),
 * and the parameters that follow from their sums (maximise.c). */
#pragma once

#include "../family.h"
#include "mixture_kernel.h"

/* A sample laid out for the kernels, in whole tiles. Padding holds zeros. */
typedef struct MixtureRows {
    Matrix matrix;
    const double *by_column; /* for each tile, columns by MIXTURE_TILE */
    const double *weights;
    double total_weight;
    bool weighted;

    /* NULL, or row r lacks the columns missing[missing_starts[r]] up to the next row's. */
    const size_t *missing_starts;
    const uint32_t *missing;
} MixtureRows;

/* Room for passes over rows. Each chunk of them has its own sums, which are added in order. */
typedef struct MixturePass {
    const MixtureRows *rows;
    const MixtureKernels *kernels;
    size_t stride;
    size_t chunk_rows;
    size_t chunk_count;
    size_t chunk_size;  /* doubles: the log-likelihood, the weights, the firsts and the seconds */
    double *chunks;     /* after a pass, the first holds the totals */
    MixtureTile *tiles; /* by worker */

    /* If any cell is missing. */
    struct Completion *completions; /* by worker */
    Matrix precisions;              /* shaped like the covariances */
} MixturePass;

/* A variance grows by its column's amount, and by a share of itself. */
typedef struct Ridges {
    const double *amounts;
    double share;
} Ridges;

/* Allocates as arena_allocate does: check the arena before use. */
Mixture mixture_create(GmmShape shape, size_t components, size_t columns, Arena *arena);

double *mixture_variance_at(const Mixture *mixture, size_t component, size_t column);

/* The weights, the means and the covariances as one vector. What is read needs factoring. */
size_t mixture_parameter_count(const Mixture *mixture);
void mixture_write(const Mixture *mixture, double *parameters);
void mixture_read(const Mixture *mixture, const double *parameters);

/* How many components a thread should take at a time. */
size_t mixture_block_of_components(const Mixture *mixture);

/* Derives what densities need. `singular` tells whether that failed, because a weight was not
 * positive or a covariance had no Cholesky factor. */
MUST_CHECK Status mixture_factor(Mixture *mixture, bool *singular, Task *task);

/* The inverse of a covariance matrix, for a factored mixture with correlations. */
void mixture_precision(const Mixture *mixture, size_t component, double *precision);

/* ---- Passes */

/* Shares the sample's matrix. */
MUST_CHECK Status mixture_rows_create(const Sample *sample, Arena *arena, MixtureRows *rows,
                                      Task *task);

/* Serves mixtures of the same shape and size as this one. Keeps the pointer to `rows`. */
MUST_CHECK Status mixture_pass_create(const Mixture *mixture, const MixtureRows *rows, Arena *arena,
                                      MixturePass *pass, Task *task);

/* Sums the moments about the mixture's means: with each row, which must be complete, wholly in the
 * component that `labels` (from 1) give it; or shared out by the mixture itself. */
MUST_CHECK Status mixture_sum_labelled(const MixturePass *pass, const Mixture *mixture,
                                       const int32_t *labels, Task *task);
MUST_CHECK Status mixture_expect(const MixturePass *pass, const Mixture *mixture,
                                 double *log_likelihood, Task *task);

/* Those just summed. */
Moments mixture_moments(const MixturePass *pass, const Mixture *mixture);

MUST_CHECK Status mixture_score(const MixturePass *pass, const Mixture *mixture, RowScores scores,
                                Task *task);

/* Sets the weights, the means and the covariances from the moments just summed. */
MUST_CHECK Status mixture_maximise(const MixturePass *pass, const Ridges *ridges,
                                   const Mixture *mixture, Task *task);
