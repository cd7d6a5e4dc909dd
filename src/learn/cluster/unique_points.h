/* What the tree and density methods work on. Each point is a distinct row, weighted by its number
 * of copies; points are numbered by their position in a k-d tree. */
#pragma once

#include "num/distinct.h"
#include "num/neighbours.h"

typedef struct UniquePoints {
    size_t rows;
    size_t count;
    Distinct distinct;
    KdTree tree;
    uint32_t *totals; /* how many rows the points before each stand for; count + 1 items */

    /* If these are approximate, they stand in for the tree, which then has only its rows, in their
     * own order, and its exact points. Otherwise they are empty. */
    Neighbours lists;
} UniquePoints;

/* `job` names the method, for the message if it cannot fit in memory. */
MUST_CHECK Status unique_points_build(const Matrix *matrix, Metric metric, const char *job,
                                      Arena *arena, UniquePoints *unique, Task *task);

/* For a method that measures density over `min_samples` rows: the same, or unless it must be
 * `exact`, on a large table the lists of an approximate search. */
MUST_CHECK Status unique_points_for_density(const Matrix *matrix, Metric metric, size_t min_samples,
                                            bool exact, const char *job, Arena *arena,
                                            UniquePoints *unique, Task *task);

/* The exact k nearest other points of each, as positions and surrogates. */
MUST_CHECK Status unique_points_neighbours(const UniquePoints *unique, Neighbours *found,
                                           Task *task);

static inline uint32_t unique_points_copies(const UniquePoints *unique, size_t point) {
    return unique->totals[point + 1] - unique->totals[point];
}

/* The rows that a point stands for, rising. */
static inline const uint32_t *unique_points_rows(const UniquePoints *unique, size_t point) {
    return unique->distinct.members + unique->distinct.starts[unique->tree.rows[point]];
}

/* The least surrogate within which a point has `min_samples` rows, its own included, for the
 * `count` points in `chosen`, or for all if that is NULL. Memory does not grow with rows *
 * min_samples. */
MUST_CHECK Status unique_points_core_surrogates(const UniquePoints *unique, size_t min_samples,
                                                const uint32_t *chosen, size_t count,
                                                double *surrogates, Task *task);
