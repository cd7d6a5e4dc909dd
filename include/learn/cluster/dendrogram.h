/* A tree of merges, and the clusters that a cut through it leaves. */
#pragma once

#include "learn/method.h"

/* As in SciPy: the rows are nodes 0 to n - 1, and merge i makes node n + i. */
typedef struct Merge {
    uint32_t left;
    uint32_t right;
    double height;
} Merge;

typedef struct Dendrogram {
    size_t leaves;
    size_t distinct; /* how many of the rows differ under the metric */
    Merge *merges;   /* leaves - 1 of them, from the lowest up */
} Dendrogram;

/* Undoes the highest merges until there are `clusters`, from 1 to the number of leaves. */
MUST_CHECK Status dendrogram_cut(const Dendrogram *tree, size_t clusters, Arena *arena,
                                 Clustering *clustering, Error *error);

/* How many clusters the merges up to and including `height` leave. */
size_t dendrogram_clusters_at(const Dendrogram *tree, double height);

/* Whether two heights are above zero and, rounding aside, equal. */
bool dendrogram_ties(double lower, double higher);

/* The greatest height at which a cut still leaves out a merge at this one. */
double dendrogram_highest_cut_below(double height);

/* The share of the merges above zero that tie with the one before. */
double dendrogram_tied_share(const Dendrogram *tree);
