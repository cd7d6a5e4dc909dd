/* Silhouette widths (Rousseeuw, 1987): (b - a) / max(a, b), where a is a row's mean distance to
 * the rest of its cluster and b that to the nearest other cluster. */
#pragma once

#include "learn/method.h"
#include "num/metric.h"

enum {
    SILHOUETTE_EXACT_ROWS = 100000,
};

typedef struct SilhouetteOptions {
    Metric metric; /* over the shared cells, if any are missing */
    /* Above this many rows a random sample of them is scored, each against all rows, with about as
     * many pairs in all. 0 means SILHOUETTE_EXACT_ROWS. */
    size_t exact_rows;
    uint64_t seed;
    bool keeps_rows; /* fills `widths` and `neighbours` */

    /* Or NULL. Means of distances and of widths are then weighted. A row is at 0 from its own
     * repeats under frequency weights, and is left out whole under sampling weights. */
    const double *weights;
    WeightKind weight_kind;
} SilhouetteOptions;

/* Noise is neither scored nor a neighbour, and a row that is alone in its cluster scores 0. With
 * fewer than two clusters nothing is scored. What was not scored is NaN. */
typedef struct Silhouette {
    double mean;
    size_t scored_rows;
    size_t observations; /* that those stand for, under frequency weights */
    bool sampled;
    double margin;      /* half the width of the mean's 95% interval, if sampled */
    size_t negatives;   /* those that are nearer to another cluster than to their own */
    double *by_cluster; /* from cluster 1 */
    double *widths;
    int32_t *neighbours; /* each row's nearest other cluster, or 0 */
} Silhouette;

/* Scores `count` clusterings of the same rows in one pass over the pairs, to about 1e-6. Time is
 * rows^2 * columns, nearly whatever the count, and less when there are so few clusters that each
 * pair need be measured only once; memory is linear in the rows. */
MUST_CHECK Status silhouette_score(const Matrix *matrix, const Clustering *clusterings,
                                   size_t count, const SilhouetteOptions *options, Arena *arena,
                                   Silhouette *silhouettes, Task *task);

/* Kaufman and Rousseeuw's reading of a mean width, such as "weak structure". */
const char *silhouette_reading(double mean);
