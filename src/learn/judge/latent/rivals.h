/* Models without classes. Each is fitted to `training`, and writes the log-likelihood of every row
 * of `targets` to `scores`. Numbers must be standardised. */
#pragma once

#include "learn/cluster/lca.h"
#include "num/covariance.h"

/* Maximum-likelihood factors of the training rows' `covariance`, with normal tails or Student's. */
MUST_CHECK Status factors_score(const Sample *training, const Covariance *covariance,
                                size_t factors, const Sample *targets, double *scores, Task *task);

enum {
    TRAITS_MOST = 2,
};

/* Latent traits, by Bock and Aitkin's (1981) EM on a grid. With a `codebook` the items follow
 * Bock's (1972) nominal model, and without one they are linear with normal errors. A lone trait
 * may be normal, skewed or flat. An iteration costs rows * items * nodes. */
MUST_CHECK Status traits_score(const Sample *training, const Codebook *codebook, size_t traits,
                               const Sample *targets, double *scores, Task *task);
