/* The clusters of an agglomeration in progress, and the search for each one's nearest.
 *
 * A cluster is known by one of its points. The dissimilarity of two is their linkage distance,
 * except that for Ward it is the growth in the sum of squares, which is half that distance squared.
 *
 * Each point holds a list of candidates for its cluster's nearest, each with a bound. A cluster's
 * dissimilarity to another is at least the least of its own cutoff and the bounds of its points'
 * candidates in that other. Merges keep this true, so one search of all the clusters serves for
 * many rounds. */
#pragma once

#include "links.h"

#define NO_CLUSTER UINT32_MAX

typedef struct Cluster {
    double size;          /* in rows */
    double dissimilarity; /* to its nearest, or while that is unknown a lower bound */
    double cutoff;
    uint32_t nearest;
    uint32_t position; /* in Ward's tree */
    uint32_t point_count;
    uint32_t last_point;

    /* The clusters that have it as their nearest form a list. */
    uint32_t first_follower;
    uint32_t next_follower;
    uint32_t previous_follower;
    bool queued;
} Cluster;

/* A cluster's points form a list, and a merge joins two lists. So what was once a cluster is still
 * a stretch of one. */
typedef struct Stretch {
    uint32_t first;
    uint32_t last;
} Stretch;

/* It remembers what it measured, so that only pairs with a newly joined point need measuring. */
typedef struct Candidate {
    double bound;
    double total; /* the sum of the distances between the stretches' rows, or the greatest */
    Stretch own;
    Stretch other;
} Candidate;

typedef struct Agglomeration {
    UniquePoints *unique;
    Linkage linkage;
    Cluster *clusters;
    Matrix centroids;
    uint32_t *live; /* the clusters at the start of the epoch */
    size_t live_count;

    /* By point. */
    uint32_t *owners;
    uint32_t *next_point;  /* in the same cluster, or NO_CLUSTER */
    Candidate *candidates; /* room for `most_candidates` each */
    uint32_t *candidate_counts;
    size_t most_candidates;
    const struct PairwiseKernels *kernels;

    /* For Ward: a tree of the centroids, and the cluster at each of its positions. */
    KdTree tree;
    int32_t *placed;

    uint32_t *queue; /* the clusters whose nearest is to be found next */
    size_t queue_length;
} Agglomeration;

/* Ward's dissimilarity between clusters whose centroids are at this squared distance. */
static inline double ward_dissimilarity(double first_size, double second_size, double squared) {
    return squared * (first_size * second_size / (first_size + second_size));
}

/* ---- candidate_lists.c */

/* Gives each point, still a cluster of its own, its nearest points as candidates. */
MUST_CHECK Status candidate_lists_start(Agglomeration *all, Arena *arena, Task *task);

/* Gives a cluster without candidates its nearest clusters, at these dissimilarities, in rising
 * order. There is room for `most_candidates` at each of its points. */
void candidate_lists_set(const Agglomeration *all, uint32_t own, const uint32_t *others,
                         const double *dissimilarities, size_t count);

/* Sets `nearest` and `dissimilarity` for each cluster in the queue that has another within its
 * cutoff. The rest are left without candidates. */
MUST_CHECK Status candidate_lists_search(Agglomeration *all, Task *task);

/* Prepares the candidates and cutoff of two clusters for their merge. */
void candidate_lists_unite(const Agglomeration *all, uint32_t kept, uint32_t gone);

/* ---- full_search.c */

/* Searches all the clusters for new candidates and the nearest of each cluster in the queue that
 * has none. */
MUST_CHECK Status full_search_run(Agglomeration *all, Task *task);

/* ---- dissimilarity_matrix.c */

/* Finishes average or complete linkage, or does all of Ward's, on a matrix of the dissimilarities
 * between the live clusters, and fills one link fewer than there are of them. `heights` holds by
 * cluster the height at which it was made. */
MUST_CHECK Status dissimilarity_matrix_finish(const Agglomeration *all, const double *heights,
                                              Link *links, Task *task);
