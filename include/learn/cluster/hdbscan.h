/* HDBSCAN (Campello, Moulavi and Sander, 2013). Density is written as lambda, 1 / distance. */
#pragma once

#include "learn/cluster/dendrogram.h"
#include "num/metric.h"

typedef enum HdbscanSelection {
    HDBSCAN_EXCESS_OF_MASS,
    HDBSCAN_LEAVES,
} HdbscanSelection;

typedef struct HdbscanOptions {
    size_t min_cluster_size; /* at least 2 */
    size_t min_samples;      /* counts the row itself; 0 for min_cluster_size */
    Metric metric;
    HdbscanSelection selection;
    bool exact; /* on a large table too */
} HdbscanOptions;

/* Single linkage under mutual reachability. It depends only on min_samples and the metric. */
typedef struct Reachability {
    Dendrogram tree;
    bool approximate;

    /* The share of its links that join rows exactly as far apart as another link's are. */
    double tied_share;
} Reachability;

/* A cluster of the condensed tree. The root is first, and siblings follow their parent as a pair.
 */
typedef struct Branch {
    size_t parent;
    size_t first_child; /* 0 for none */
    size_t size;        /* at birth */
    double birth;
    double death; /* the highest finite lambda at which it loses rows or splits */
    double stability;
    int32_t label; /* of the chosen cluster that it is or lies in; otherwise 0 */
    bool chosen;
} Branch;

typedef struct Hdbscan {
    Clustering clustering;
    Branch *branches;
    size_t branch_count;
    double *reaches; /* by label: the distance at which the cluster parted from its sibling */

    /* By row. */
    double *strengths;   /* from 0 for noise to 1 at the heart of a cluster */
    uint32_t *branch_of; /* the last branch that held it */
    double *lambdas;     /* where it left that; infinite if min_samples rows are identical */
} Hdbscan;

/* Exact, by Boruvka's algorithm on a k-d tree, in about n log n time in a few dimensions and n^2
 * in many. Memory is linear in the rows for any options. */
MUST_CHECK Status hdbscan_reach(const Matrix *matrix, const HdbscanOptions *options, Arena *arena,
                                Reachability *reachability, Task *task);

/* Condenses the tree and chooses clusters from it, never the root, in linear time. */
MUST_CHECK Status hdbscan_select(const Dendrogram *tree, const HdbscanOptions *options,
                                 Arena *arena, Hdbscan *fit, Error *error);

/* Keeps `options`. */
Clusterer hdbscan_clusterer(const HdbscanOptions *options);
