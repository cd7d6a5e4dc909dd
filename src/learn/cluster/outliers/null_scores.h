/* A limit for outlier scores that have no known distribution. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

enum {
    YARDSTICK_SCORES = 4000,
};

typedef struct Yardstick {
    size_t rows; /* in each cloud */
    uint64_t seed;
    const void *options;
    Status (*score)(const void *options, const Matrix *cloud, double *scores, Task *task);
} Yardstick;

/* The score that 1% of rows exceed in simulated normal clouds with the means and covariance of
 * `matrix`. Clouds are drawn until there are YARDSTICK_SCORES scores. */
MUST_CHECK Status yardstick_limit(const Matrix *matrix, const Yardstick *yardstick, double *limit,
                                  Task *task);
