/* A limit for outlier scores that have no known distribution, by a parametric bootstrap from a
 * normal null model. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

enum {
    NULL_SCORES = 4000,
};

typedef struct NullModel {
    size_t rows; /* in each cloud */
    uint64_t seed;
    const void *options;
    Status (*score)(const void *options, const Matrix *cloud, double *scores, Task *task);
    const Matrix *patterns; /* or NULL; clouds lack the cells that evenly spaced rows of it lack */
} NullModel;

/* The score that 1% of rows exceed in simulated normal clouds with the means and covariance of
 * `matrix`, which is complete. Clouds are drawn until there are NULL_SCORES scores. */
MUST_CHECK Status null_scores_limit(const Matrix *matrix, const NullModel *model, double *limit,
                                    Task *task);
