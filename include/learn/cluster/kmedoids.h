/* k-medoids by FasterPAM (Schubert and Rousseeuw, 2021): clusters around real rows. */
#pragma once

#include "learn/method.h"

typedef struct KmedoidsOptions {
    size_t clusters;
    Metric metric;
    size_t starts;
    size_t max_passes;
    size_t sample_rows; /* above this many rows, each start searches a sample of its own */
} KmedoidsOptions;

/* What labelling a row takes. The medoids are in the order of their rows, which breaks ties. */
typedef struct Medoids {
    Metric metric;
    Matrix prepared; /* as from metric_prepare */
    const int32_t *labels;
} Medoids;

typedef struct Kmedoids {
    Clustering clustering; /* its criterion is the cost: all rows' distances to their medoids */
    const uint32_t *rows;  /* each cluster's medoid, from cluster 1 */
    const double *costs;   /* likewise */
    Medoids medoids;
    size_t searched_rows;
    bool converged;
} Kmedoids;

/* From 10 for a large table to 100 for a small one. */
size_t kmedoids_usual_starts(size_t rows, size_t columns);

/* Keeps the start with the least cost over all rows. With fewer rows apart than clusters there are
 * only that many clusters, and the clustering is marked degenerate.
 * With missing cells, the medoids are among the rows that metric_mark_full_rows marks.
 *
 * A pass takes time (searched rows)^2 * columns whatever k is, and memory is linear in the rows. */
MUST_CHECK Status kmedoids_fit(const KmedoidsOptions *options, const Matrix *matrix, uint64_t seed,
                               Arena *arena, Kmedoids *fit, Task *task);

/* These keep the pointer that they are given. */
Clusterer kmedoids_clusterer(const KmedoidsOptions *options);
Model kmedoids_model(const Medoids *medoids);

extern const ModelType kmedoids_model_type;
