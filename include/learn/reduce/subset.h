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

/* Each row has a number, or else one of `classes` categories, counted from 0. */
typedef struct SubsetTarget {
    const double *values; /* NaN where missing; such rows are left out */
    size_t classes;       /* 0 for numbers */
    const bool *barred;   /* for each feature: it may not be chosen */
} SubsetTarget;

typedef struct Predictors {
    Subset subset; /* `covered` is of the target, and there are no ceilings and no `explained` */
    size_t rows;
    size_t convincing; /* how many of the first steps gained more than the best of chance would */
} Predictors;

/* Forward selection by linear regression (Efroymson, 1960): each step adds the feature that raises
 * R squared most. For categories that is Pillai's trace, as a share of its greatest value. A step
 * convinces if its F test stands at 5% after Bonferroni's correction for the features on offer; a
 * `count` of 0 stops before the first that does not, but takes at least one. It is a pivoted
 * Cholesky factorisation that forms only the chosen columns, so a step costs rows * features. */
MUST_CHECK Status subset_predict(const Matrix *matrix, const SubsetTarget *target, size_t count,
                                 Arena *arena, Predictors *predictors, Task *task);

/* Picks the same features from any sample. The subset must outlive it. */
Reducer subset_fixed_reducer(const Subset *subset);
