/* A k-d tree whose leaves are scanned by the distance tile, and the search that walks it.
 *
 * Boxes prune in double precision, the tile screens in single, and whatever passes is measured by
 * metric_surrogate, so every search is exact. In a few dimensions a query takes about log n steps;
 * in many, where boxes prune little, it runs at the speed of a plain scan. A row's place in the
 * tree's own order is its position.
 *
 * Under a general metric the tree is one leaf, which every search passes over in full. */
#pragma once

#include "num/points.h"

enum {
    KD_ROOT = 1,
    KD_HIDDEN = -1, /* the group of points that no search sees */
    KD_MIXED = -2,  /* the group of a node that holds several, and of a query that has none */
    KD_LISTED_COLUMNS = 3,
};

typedef struct KdNode {
    uint32_t begin;
    uint32_t end;
    uint32_t split_column;
    int32_t group;
    float largest_norm;
    float largest_weight;
} KdNode;

/* Node i has the children 2 i and 2 i + 1, unless i >= leaves. */
typedef struct KdTree {
    Points points;  /* by position */
    uint32_t *rows; /* each position's row in the matrix that was given */
    size_t leaves;
    KdNode *nodes;
    double *boxes;   /* for each node, the lowest and highest value of each column in turn */
    int32_t *groups; /* by position, or NULL */
    float *weights;  /* by position, or NULL */
    const struct SharedScreen *screen; /* for some general metrics, or NULL */
} KdTree;

/* Takes rows from metric_prepare, at least one, and copies them unless the metric is general.
 * Time n log n. */
MUST_CHECK Status kdtree_build(const Matrix *prepared, Metric metric, Arena *arena, KdTree *tree,
                               Task *task);

static inline double *kdtree_row(const KdTree *tree, size_t position) {
    return matrix_row(&tree->points.exact, position);
}

static inline double *kdtree_box(const KdTree *tree, size_t node) {
    return tree->boxes + 2 * node * tree->points.columns;
}

/* A query skips the points of its own group, whole nodes at a time. The tree keeps `groups`, which
 * has points.padded_rows items; call again after changing them, unless only to hide points. */
void kdtree_set_groups(KdTree *tree, int32_t *groups);

/* From now on a query's bound is multiplied by the sum of its weight and the point's. The tree
 * keeps `weights`, which has points.padded_rows items; they may later be lowered in place. */
void kdtree_set_weights(KdTree *tree, float *weights);

/* Follows a change that was made through kdtree_row, by widening the boxes above that point. */
void kdtree_moved(KdTree *tree, size_t position);

typedef struct KdQuery {
    size_t item;
    const double *row;
    double bound; /* the highest surrogate of interest; a negative one ends the query */
    double inner; /* see KdJob.totals */
    int32_t group;
    float weight;
    size_t tally;       /* starts at zero */
    const double *list; /* at the finish, for KdJob.listed */
    void *state;        /* `state_size` bytes for the job's own use, not cleared between items */
} KdQuery;

/* Queries run in parallel, in packets of consecutive items, which is fastest when those lie near
 * each other, as positions do. */
typedef struct KdJob {
    const char *stage; /* a string literal, or NULL to report no progress */
    size_t items;
    void *context;
    size_t state_size;

    /* Sets the row, and whatever else differs from an unbounded query; false skips the item. */
    bool (*start)(void *context, KdQuery *query);

    /* Sees every point within the bound, which it may lower, and perhaps some a rounding error
     * beyond. Nearer points tend to come first. */
    void (*visit)(void *context, KdQuery *query, size_t position, double surrogate);

    /* In place of visits, points within the bound may simply be added to the tally until it reaches
     * `enough`. Those before position p count for totals[p] together. A job that also visits
     * may have only the points within the query's `inner` surrogate tallied, and sees the others.
     */
    const uint32_t *totals;
    size_t enough;

    /* Or, in at most KD_LISTED_COLUMNS, the walk itself lists so many nearest points. */
    size_t listed;

    void (*finish)(void *context, KdQuery *query); /* may be NULL */
} KdJob;

MUST_CHECK Status kdtree_search(const KdTree *tree, const KdJob *job, Task *task);

/* The k nearest points of each of `queries`, or if that is NULL of each point, itself left out.
 * Results go by row, not position, k to a row, in order of surrogate and then of row. */
MUST_CHECK Status kdtree_nearest(const KdTree *tree, const Matrix *queries, size_t k,
                                 uint32_t *indices, double *surrogates, Task *task);
