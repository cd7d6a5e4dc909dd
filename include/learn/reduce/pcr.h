/* Principal component regression (Massy, 1965), judged by cross-validation. */
#pragma once

#include "num/scaling.h"
#include "num/transform.h"

typedef struct PcrOptions {
    size_t most_components;
    size_t folds; /* from 2 to the number of rows */
    uint64_t seed;
    TransformKind transform;
    ScaleKind scale;
    bool fills_median; /* a missing feature takes the median of the training rows, not their mean */
    bool two_classes;  /* the target is 0 or 1, with at least 2 rows of each */
} PcrOptions;

/* Each list has an entry for 1, 2 ... `count` components, over all the held-out predictions. */
typedef struct Pcr {
    size_t count; /* as many as asked for, or the lowest rank of a training set */
    const double *r2;
    const double *mae;
    const double *accuracy; /* NULL unless there are two classes */
    size_t best;            /* the fewest components with the highest accuracy, or else R-squared */
    const double *predictions; /* for each row by the best model; for classes, the chance of 1 */
} Pcr;

/* Deals the rows at random into folds, evenly by class. For each fold it fills in, scales, reduces
 * and regresses on the other rows alone. Classes get a logistic regression with the ridge penalty
 * of scikit-learn's default, which keeps it finite when they can be separated.
 *
 * `raw` is unscaled, and may hold NaN. The target must vary. Each fold costs one pca_fit,
 * and for classes a logistic regression for each number of components. */
MUST_CHECK Status pcr_fit(const Matrix *raw, const double *target, PcrOptions options, Arena *arena,
                          Pcr *pcr, Task *task);
