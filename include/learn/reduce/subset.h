/* Choosing the few original features that best stand for them all: principal variables (McCabe,
 * 1984). */
#pragma once

#include "learn/reduce/projection.h"

/* Without a count, features are added until they cover this share of the variance. */
#define SUBSET_DEFAULT_SHARE 0.8

typedef struct Subset {
    size_t count;
    const uint32_t *features; /* in the order chosen */
    const double *covered;    /* the share of all the variance that the first 1, 2 ... predict */
    const double *ceilings;   /* the share that as many principal components cover */
    const double *explained;  /* for every feature, the share of its variance that they predict */
    Projection projection;    /* picks them out, unchanged */
} Subset;

/* Forward selection: each step adds the feature that predicts most of the variance still left, by
 * linear regression, and of equals the first. After one PCA, a step costs features * rank. `count`
 * may be 0. Fails, with the rank, if that is below the count. */
MUST_CHECK Status subset_fit(const Matrix *matrix, size_t count, Arena *arena, Subset *subset,
                             Task *task);

/* The count must outlive its reducer. */
Reducer subset_reducer(const size_t *count);
