/* The two steps of expectation-maximisation for a Gaussian mixture. */
#pragma once

#include "family.h"
#include "mixture_kernel.h"

/* Room for passes over a matrix. Each chunk of rows has its own sums, which are added in order. */
typedef struct MixturePass {
    const Matrix *matrix;
    const MixtureKernels *kernels;
    size_t stride;
    size_t chunk_rows;
    size_t chunk_count;
    size_t chunk_size;  /* doubles: the log-likelihood, the weights, the firsts and the seconds */
    double *chunks;     /* after a pass, the first holds the totals */
    MixtureTile *tiles; /* by worker */
} MixturePass;

/* A variance grows by its column's amount, and by a share of itself. */
typedef struct Ridges {
    const double *amounts;
    double share;
} Ridges;

/* Allocates as arena_allocate does: check the arena before use. */
Mixture mixture_create(GmmShape shape, size_t components, size_t columns, Arena *arena);

double mixture_variance(const Mixture *mixture, size_t component, size_t column);

/* The weights, the means and the covariances as one vector. What is read needs factoring. */
size_t mixture_parameter_count(const Mixture *mixture);
void mixture_write(const Mixture *mixture, double *parameters);
void mixture_read(const Mixture *mixture, const double *parameters);

/* Serves mixtures of the same shape and size as this one. */
MUST_CHECK Status mixture_pass_create(const Mixture *mixture, const Matrix *matrix, Arena *arena,
                                      MixturePass *pass, Task *task);

/* Sums the moments about the mixture's means: with each row wholly in the component that `labels`
 * (from 1) give it, or shared out by the mixture itself. */
MUST_CHECK Status mixture_sum_labelled(const MixturePass *pass, const Mixture *mixture,
                                       const int32_t *labels, Task *task);
MUST_CHECK Status mixture_expect(const MixturePass *pass, const Mixture *mixture,
                                 double *log_likelihood, Task *task);

/* Sets the weights, the means and the covariances from the moments just summed. */
MUST_CHECK Status mixture_maximise(const MixturePass *pass, const Ridges *ridges,
                                   const Mixture *mixture, Task *task);

/* Derives what densities need. `singular` tells whether that failed, because a weight was not
 * positive or a covariance had no Cholesky factor. */
MUST_CHECK Status mixture_factor(Mixture *mixture, bool *singular, Task *task);

MUST_CHECK Status mixture_score(const MixturePass *pass, const Mixture *mixture, RowScores scores,
                                Task *task);
