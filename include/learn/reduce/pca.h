/* Principal component analysis (Hotelling, 1933; Jolliffe and Cadima, 2016). */
#pragma once

#include "learn/method.h"

typedef struct Pca {
    size_t rows;       /* that it was fitted to */
    size_t components; /* kept: as many as were asked for, or the rank if that is lower */
    size_t rank;       /* directions in which the rows vary by more than rounding */
    const double *means;
    const double *feature_variances; /* like all variances here, with divisor rows - 1 */
    const double *variances;         /* along all `rank` components, from the largest down */
    double total_variance;
    /* Features by components, in columns of length 1. The largest weight of each is positive, and
     * of weights that tie in size, the first. */
    Matrix weights;
} Pca;

/* Finds up to `components` components (SIZE_MAX for all) of a matrix without missing values.
 *
 * It takes the eigenvectors of the smaller Gram matrix, in time rows * columns * min(rows,
 * columns). Wanted components that are too weak to be read from it are found again from the data,
 * so they are as exact as the SVD's; unwanted ones that weak may be missing from the rank.
 * Identical rows have rank 0, which is no failure. */
MUST_CHECK Status pca_fit(const Matrix *matrix, size_t components, Arena *arena, Pca *pca,
                          Task *task);

/* How many components to keep: as many as one of the two rules says, if any, up to `most`. */
typedef struct PcaCount {
    size_t most;
    double share;       /* the fewest that explain more than this of the variance */
    bool above_average; /* Kaiser's rule, but at least the two that it takes to rotate */
} PcaCount;

/* Gives the bits that pca_fit does when asked for the number that were kept. */
MUST_CHECK Status pca_fit_counting(const Matrix *matrix, PcaCount count, Arena *arena, Pca *pca,
                                   Task *task);

/* The same from the covariances of `rows` rows, in time columns^3. Keeps `means`. Directions of
 * negative variance, which pairwise covariances can have, are no part of the rank. */
MUST_CHECK Status pca_fit_covariance(const Matrix *covariance, const double *means, size_t rows,
                                     PcaCount count, Arena *arena, Pca *pca, Task *task);

/* The scores of any rows: (matrix - means) * weights. */
MUST_CHECK Status pca_project(const Pca *pca, const Matrix *matrix, Arena *arena, Matrix *scores,
                              Task *task);

/* Fits and projects in one. `scores` always has `components` columns, with zeros beyond the rank.
 * `shares`, unless NULL, receives each one's share of the total variance. */
MUST_CHECK Status pca_scores(const Matrix *matrix, size_t components, Arena *arena, Matrix *scores,
                             double *shares, Task *task);

enum {
    PCA_SKETCH_ROWS = 10000,
};

/* The same on the components of at most that many rows, which is enough to start a map from. */
MUST_CHECK Status pca_sketch(const Matrix *matrix, size_t components, Arena *arena, Matrix *scores,
                             Task *task);
