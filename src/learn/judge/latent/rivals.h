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
 * may be normal, skewed or flat, and two may be skewed. An iteration costs rows * items * nodes. */
MUST_CHECK Status traits_score(const Sample *training, const Codebook *codebook, size_t traits,
                               const Sample *targets, double *scores, Task *task);

/* Fits traits to the `sample`'s items, and replaces every answer in the `count` sets of `rows` by
 * a draw from it. */
MUST_CHECK Status traits_draw(const Sample *sample, const Codebook *codebook, size_t traits,
                              uint64_t seed, const Matrix *rows, size_t count, Task *task);

/* The same for numbers, which are cut into bins for it. Each draw is a real value from its bin. */
MUST_CHECK Status trait_twins_draw(const Sample *sample, size_t traits, uint64_t seed,
                                   const Matrix *rows, size_t count, Task *task);

/* Whether the numbers are coarse or skewed. Others are spared those twins, which with curves steep
 * enough can copy even groups that lie far apart. */
MUST_CHECK Status trait_twins_are_needed(const Sample *sample, bool *needed, Task *task);
