/* Clusters as the communities (learn/cluster/communities.h) of UMAP's graph of neighbours, as in
 * Scanpy (Wolf, Angerer and Theis, 2018). Identical rows are one point of the graph, and so is a
 * row of any frequency. Under sampling weights, a point's edges count by its rows' mean weight. */
#pragma once

#include "learn/cluster/communities.h"
#include "learn/method.h"
#include "num/distinct.h"

typedef struct LeidenOptions {
    double resolution;
    size_t neighbours; /* counting the row itself, so at least 2 */
    Metric metric;
    bool exact; /* the neighbour search must be */
} LeidenOptions;

/* The resolution plays no part in it. */
typedef struct LeidenGraph {
    Graph graph;
    const uint32_t *points; /* of each row */
    size_t rows;
    size_t neighbours; /* as asked for, or fewer if the distinct rows are too few */
    bool approximate;
} LeidenGraph;

/* The time is that of the neighbour search, and memory is rows * neighbours. */
MUST_CHECK Status leiden_graph(const Sample *sample, const LeidenOptions *options, Arena *arena,
                               LeidenGraph *graph, Task *task);

/* As many as its size allows, from one to ten. */
size_t leiden_starts(const LeidenGraph *graph);

/* `weights`, which may be NULL, number the clusters. `modularity` is Newman's, whatever the
 * resolution. */
MUST_CHECK Status leiden_divide(const LeidenGraph *graph, const double *weights,
                                const CommunityOptions *options, Arena *arena,
                                Clustering *clustering, double *modularity, Task *task);

/* `options` must outlive it. */
Clusterer leiden_clusterer(const LeidenOptions *options);
