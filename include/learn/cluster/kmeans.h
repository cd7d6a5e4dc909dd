/* k-means: Lloyd's (1982) algorithm from greedy k-means++ starts (Arthur and Vassilvitskii,
 * 2007), with the bounds of Hamerly (2010) or Elkan (2003). */
#pragma once

#include "learn/method.h"

enum {
    KMEANS_FEW_STARTS = 10, /* those of a large table, and of a resample or a twin */
};

typedef enum KmeansInit {
    KMEANS_PLUS_PLUS,
    KMEANS_RANDOM,
} KmeansInit;

typedef struct KmeansOptions {
    size_t clusters;
    size_t starts;
    size_t max_iterations;
    /* A start ends when the centroids' squared movement is at most this times the columns' mean
     * variance, as in scikit-learn, or when no row changes its cluster. */
    double tolerance;
    KmeansInit init;
} KmeansOptions;

typedef struct Kmeans {
    Clustering clustering; /* its criterion is the inertia */
    Matrix centroids;      /* the clusters' means; the first row is cluster 1's */
    Matrix assigners;      /* the centroids one move earlier, which differ within the tolerance */
    const double *within;  /* each cluster's sum of squares, in the same order */
    double total;          /* the sum of squares about the overall mean */
    size_t iterations;     /* of the best start, as is `converged` */
    bool converged;
    size_t agreeing_starts; /* those within 0.01% of the best inertia, the best included */
    size_t relocations;     /* of a centroid, by which the best was then bettered */
    bool refined;
} Kmeans;

/* From KMEANS_FEW_STARTS for a large table to a thousand for a small one. */
size_t kmeans_usual_starts(size_t rows, size_t columns);

/* Keeps the start with the least inertia. With more than a few starts on a small table, the best of
 * them are first refined by local search, and the order of the columns does not matter. If under
 * half of five or more starts agree on it, centroids are then relocated one at a time for as long
 * as that lowers it.
 *
 * Every row has the label of its nearest assigner, and no
 * cluster is empty: with fewer distinct rows than clusters, each distinct row becomes a cluster
 * and the clustering is marked degenerate.
 *
 * Takes time starts * iterations * rows * clusters * columns at most, and memory linear in rows. */
MUST_CHECK Status kmeans_fit(const KmeansOptions *options, const Matrix *matrix, uint64_t seed,
                             Arena *arena, Kmeans *fit, Task *task);

/* The same with weights and missing cells. The inertia is the weighted sum of squares of the cells
 * that are there, as in k-POD (Chi, Chi and Baraniuk, 2016). */
MUST_CHECK Status kmeans_fit_sample(const KmeansOptions *options, const Sample *sample,
                                    uint64_t seed, Arena *arena, Kmeans *fit, Task *task);

typedef enum KmeansStage {
    KMEANS_PLACED,
    KMEANS_ASSIGNED,
    KMEANS_MOVED,
    KMEANS_FINISHED,
} KmeansStage;

/* One start, caught in the act. Its clusters keep the numbers that their centroids were placed
 * with, whatever their sizes. */
typedef struct KmeansStep {
    KmeansInit init;
    KmeansStage stage;
    size_t step;           /* less than was asked for, if the start finished sooner */
    Clustering clustering; /* no row has a cluster yet while the stage is KMEANS_PLACED */
    Matrix centroids;
    Matrix previous_centroids; /* before the latest move */
    size_t changed_rows;       /* in the latest assignment */
    bool converged;
} KmeansStep;

/* Runs the first start of kmeans_fit for `steps` half-steps, from 1: the first places the
 * centroids, and the rest assign the rows and move the centroids in turn. */
MUST_CHECK Status kmeans_step(const KmeansOptions *options, const Sample *sample, uint64_t seed,
                              size_t steps, Arena *arena, KmeansStep *step, Task *task);

/* These keep the pointer that they are given. The model labels rows by their nearest centroid,
 * so with a fit's assigners it gives that fit's rows their own labels back. */
Clusterer kmeans_clusterer(const KmeansOptions *options);
Model kmeans_model(const Matrix *centroids);

extern const ModelType kmeans_model_type;
