/* The ways behind correlation_matrix. Each fills a square matrix, and allows for missing values and
 * weights. */
#pragma once

#include "num/correlation.h"

/* Costs a Gram matrix, and a pass over a row for each missing value. */
MUST_CHECK Status correlation_pairwise_pearson(const Sample *sample, Arena *arena,
                                               Matrix *correlations, Task *task);

/* Ranks afresh for each pair, at rows * columns^2 in all. */
MUST_CHECK Status correlation_pairwise_spearman(const Sample *sample, Arena *arena,
                                                Matrix *correlations, Task *task);

/* A cell of a cross-table costs rows / 64. */
MUST_CHECK Status correlation_polychoric(const Sample *sample, Arena *arena, Matrix *correlations,
                                         Task *task);

/* correlation_pearson with a weight for each pair; `weights` may be NULL. */
double correlation_weighted(const double *first, const double *second, const double *weights,
                            size_t count);

/* The means, and the covariances with divisor n, that make z-scores with missing cells likeliest.
 * They stay as they were unless a maximum is `found`. */
MUST_CHECK Status correlation_maximise_likelihood(const Sample *scores, double *means,
                                                  const Matrix *covariance, bool *found,
                                                  Task *task);
