/* The small interfaces through which any method is fitted again.
 *
 * Labels are int32_t, one for each row of the sample: 1 to k by falling size, and 0 for noise. */
#pragma once

#include "base/task.h"
#include "learn/model.h"
#include "num/metric.h"
#include "num/sample.h"

typedef struct Clustering {
    int32_t *labels;
    size_t clusters;
    size_t *sizes; /* by label, so sizes[0] counts the noise */
    /* What the method itself optimises, or NaN; the Clusterer names it. Lower is better. */
    double criterion;
    bool degenerate; /* such as a collapsed mixture, which must not win a comparison */
} Clustering;

/* What a method takes a cluster to be, which decides how a gap between two is looked for. */
typedef enum ClusterShape {
    CLUSTER_COMPACT,
    CLUSTER_MIXTURE,
    CLUSTER_CONNECTED,
    CLUSTER_ANY, /* whatever has gaps around it */
} ClusterShape;

/* How dear a fit is, which decides how many rows or replicates hundreds of refits can have. */
typedef enum RefitCost {
    REFIT_MODERATE,
    REFIT_QUICK, /* a few passes over the rows */
    REFIT_SLOW,  /* many passes over the pairs of rows */
} RefitCost;

struct Solution;

typedef struct Clusterer {
    /* Safe to call from several threads at once. The rows may come in any order, and repeat. */
    Status (*fit)(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                  Clustering *clustering, Task *task);
    /* Or NULL. Stands in for `fit` on resamples and twins, which come in hundreds, and tries fewer
     * starts. Where a criterion is compared, both sides must come from the same function. */
    Status (*refit)(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                    Clustering *clustering, Task *task);
    /* Or NULL. Gives what `fit` would for each of `count` sets of options, but shares the work
     * between them, as cuts share a tree. Only for methods that use no seed. */
    Status (*fit_series)(const void *const *options, size_t count, const Sample *sample,
                         Arena *arena, Clustering *clusterings, Task *task);
    /* Or NULL. Stands in for `fit` where reductions led to the sample, for a method that also reads
     * the features behind it: `origin` has those, and the reductions (learn/judge/procedure.h). */
    Status (*fit_reduced)(const Sample *sample, const struct Solution *origin, Arena *arena,
                          Clustering *clustering, Task *task);
    const void *options;
    Takes takes; /* the shell copies this from the command, as it does a Reducer's */
    ClusterShape shape;
    RefitCost cost;
    Metric metric; /* by which it measures distances, and so its silhouettes do too */
    bool uses_seed;
    const char *criterion_name; /* "inertia", "bic", "cost" or NULL */
} Clusterer;

/* A reduction from a sample to coordinates for the same rows. */
typedef struct Reducer {
    Status (*fit)(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                  Matrix *coordinates, Task *task);
    const void *options;
    Takes takes;
    bool distorts; /* gaps and sizes in its coordinates are not measurements */
} Reducer;
