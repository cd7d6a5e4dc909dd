/* The clusters of an agglomeration in progress, and the search for each one's nearest.
 *
 * A cluster is known by one of its sites. The gap between two is their linkage distance, except
 * that for Ward it is the growth in the sum of squares, which is half that distance squared.
 *
 * Each site holds a list of leads into other clusters, each with a bound. A cluster's gap to
 * another is at least the least of its own horizon and the bounds of its sites' leads into that
 * other. Merges keep this true, so one search of all the clusters serves for many rounds. */
#pragma once

#include "links.h"

#define NO_CLUSTER UINT32_MAX

typedef struct Cluster {
    double size; /* in rows */
    double gap;  /* to its nearest, or while that is unknown a lower bound */
    double horizon;
    uint32_t nearest;
    uint32_t position; /* in Ward's tree */
    uint32_t site_count;
    uint32_t last_site;

    /* The clusters that have it as their nearest form a list. */
    uint32_t first_follower;
    uint32_t next_follower;
    uint32_t previous_follower;
    bool queued;
} Cluster;

/* A cluster's sites form a list, and a merge joins two lists. So what was once a cluster is still a
 * stretch of one. */
typedef struct Stretch {
    uint32_t first;
    uint32_t last;
} Stretch;

/* It remembers what it measured, so that only pairs with a newly joined site need measuring. */
typedef struct Lead {
    double bound;
    double total; /* the sum of the distances between the stretches' rows, or the greatest */
    Stretch own;
    Stretch other;
} Lead;

typedef struct Agglomeration {
    Sites *sites;
    Linkage linkage;
    Cluster *clusters;
    Matrix centroids;
    uint32_t *live; /* the clusters at the start of the epoch */
    size_t live_count;

    /* By site. */
    uint32_t *owners;
    uint32_t *next_site; /* in the same cluster, or NO_CLUSTER */
    Lead *leads;         /* room for `most_leads` each */
    uint32_t *lead_counts;
    size_t most_leads;
    const struct PairwiseKernels *kernels;

    /* For Ward: a tree of the centroids, and the cluster at each of its positions. */
    KdTree tree;
    int32_t *placed;

    uint32_t *queue; /* the clusters whose nearest is to be found next */
    size_t queue_length;
} Agglomeration;

/* Ward's gap between clusters whose centroids are at this cost. */
static inline double ward_gap(double first_size, double second_size, double cost) {
    return cost * (first_size * second_size / (first_size + second_size));
}

/* ---- leads.c */

/* Gives each site, still a cluster of its own, its nearest sites as leads. */
MUST_CHECK Status leads_start(Agglomeration *all, Arena *arena, Task *task);

/* Gives a cluster without leads its nearest clusters, at these gaps, in rising order. There is room
 * for `most_leads` at each of its sites. */
void leads_set(const Agglomeration *all, uint32_t own, const uint32_t *others, const double *gaps,
               size_t count);

/* Sets `nearest` and `gap` for each cluster in the queue that has another within its horizon. The
 * rest are left without leads. */
MUST_CHECK Status leads_follow(Agglomeration *all, Task *task);

/* Prepares the leads and horizon of two clusters for their merge. */
void leads_unite(const Agglomeration *all, uint32_t kept, uint32_t gone);

/* ---- lookout.c */

/* Searches all the clusters for new leads and the nearest of each cluster in the queue that has
 * none. */
MUST_CHECK Status lookout_search(Agglomeration *all, Task *task);

/* ---- gap_matrix.c */

/* Finishes average or complete linkage on a matrix of the gaps between the live clusters, and fills
 * one link fewer than there are of them. `heights` holds by cluster the height at which it was
 * made.
 */
MUST_CHECK Status gap_matrix_finish(const Agglomeration *all, const double *heights, Link *links,
                                    Task *task);
