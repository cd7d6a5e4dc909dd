/* Agglomerative hierarchical clustering (Ward, 1963; Lance and Williams, 1967), by merging
 * reciprocal nearest neighbours (Murtagh, 1983); single linkage is a minimum spanning tree. */
#pragma once

#include "learn/cluster/dendrogram.h"
#include "num/metric.h"

typedef enum Linkage {
    LINKAGE_WARD,
    LINKAGE_AVERAGE,
    LINKAGE_COMPLETE,
    LINKAGE_SINGLE,
} Linkage;

/* Zeroed options with a k are the defaults: Ward's linkage on Euclidean distances. */
typedef struct HclustOptions {
    Linkage linkage;
    Metric metric;
    size_t k; /* 0 to cut at `height` instead */
    double height;
} HclustOptions;

/* Ward's linkage needs Euclidean distances, and takes precomputed ones to be such. */
bool hclust_allows_ward(Metric metric);
MUST_CHECK Status hclust_check(const HclustOptions *options, Error *error);

/* The exact tree, with SciPy's heights; Ward's are those of R's ward.D2.
 * Ward and single linkage take about n log n time in a few dimensions, the others n^2.
 * Memory is linear in the rows, or a matrix of at most 580 MB for average and complete linkage.
 * Under a general metric, Ward's linkage takes n^2 time and memory. */
MUST_CHECK Status hclust_build(const Matrix *matrix, const HclustOptions *options, Arena *arena,
                               Dendrogram *tree, Task *task);

/* Copies of a row always stay together, so with fewer than k distinct rows there are fewer
 * clusters, marked degenerate. */
MUST_CHECK Status hclust_cut(const Dendrogram *tree, const HclustOptions *options, Arena *arena,
                             Clustering *clustering, Error *error);

/* Fills `order` with the rows as the leaves of Ward's tree lie, so that like ones are neighbours.
 */
MUST_CHECK Status hclust_order(const Matrix *matrix, uint32_t *order, Task *task);

/* Keeps `options`. */
Clusterer hclust_clusterer(const HclustOptions *options);
