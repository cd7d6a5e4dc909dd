/* Uniform manifold approximation and projection (McInnes, Healy and Melville, 2018).
 *
 * Identical rows are embedded once and share their coordinates, so sizes below count distinct rows.
 */
#pragma once

#include "learn/method.h"
#include "learn/reduce/embedding.h"

enum {
    UMAP_MOST_DIMENSIONS = 100,
};

typedef struct UmapOptions {
    size_t dimensions;
    size_t neighbours; /* counting the row itself, so at least 2 */
    Metric metric;
    bool exact;      /* the neighbour search must be */
    double min_dist; /* at most `spread` */
    double spread;
    size_t epochs; /* 0 for 500, or 200 above 10,000 rows */
    size_t negative_samples;
    double learning_rate;
} UmapOptions;

/* The fuzzy neighbour graph. Of the options, only `neighbours`, `metric` and `exact` shape it. */
typedef struct UmapGraph {
    size_t distinct_rows;
    size_t neighbours; /* as asked for, or one fewer than the rows if that is less */
    Metric metric;
    size_t pieces;    /* that no edge joins */
    bool approximate; /* the neighbour search was */
    const struct UmapParts *parts;
} UmapGraph;

/* Similarity on the map is 1 / (1 + a distance^2b). */
typedef struct UmapCurve {
    double a;
    double b;
} UmapCurve;

size_t umap_default_epochs(size_t distinct_rows);

/* The least-squares fit to 1 up to `min_dist` and exp(-(distance - min_dist) / spread) beyond, at
 * 300 distances from 0 to 3 spreads. */
UmapCurve umap_curve(double min_dist, double spread);

/* Fails with fewer than four rows. The time is that of the neighbour search, and memory is
 * rows * neighbours. */
MUST_CHECK Status umap_graph(const EmbeddingRows *rows, const UmapOptions *options, Arena *arena,
                             UmapGraph *graph, Task *task);

/* Lays the graph out from a spectral start, by stochastic gradient descent with negative sampling,
 * in time rows * epochs * log(neighbours). In an epoch each row moves only itself, and sees the
 * others where the last epoch left them, so the map does not depend on the threads. */
MUST_CHECK Status umap_embed(const EmbeddingRows *rows, const UmapGraph *graph,
                             const UmapOptions *options, uint64_t seed, Arena *arena,
                             Matrix *coordinates, Task *task);

/* Both steps in one. `options` must outlive it. */
Reducer umap_reducer(const UmapOptions *options);

/* A finished map, on which other rows can be placed without moving it. */
typedef struct UmapEmbedding {
    Metric metric;
    size_t neighbours; /* at most the rows */
    UmapCurve curve;
    Matrix rows;
    Matrix coordinates;
} UmapEmbedding;

extern const ModelType umap_model_type;

/* Keeps the pointer that it is given. */
Model umap_model(const UmapEmbedding *embedding);
