/* What the tree and density methods work on. A site is a distinct row, which stands for all its
 * copies; sites are numbered by their position in a k-d tree. */
#pragma once

#include "num/distinct.h"
#include "num/kdtree.h"

typedef struct Sites {
    size_t rows;
    size_t count;
    Distinct distinct;
    KdTree tree;
    uint32_t *totals; /* how many rows the sites before each stand for; count + 1 items */
} Sites;

/* `job` names the method, for the message if it cannot fit in memory. */
MUST_CHECK Status sites_build(const Matrix *matrix, Metric metric, const char *job, Arena *arena,
                              Sites *sites, Task *task);

static inline uint32_t sites_copies(const Sites *sites, size_t site) {
    return sites->totals[site + 1] - sites->totals[site];
}

/* The rows that a site stands for, rising. */
static inline const uint32_t *sites_rows(const Sites *sites, size_t site) {
    return sites->distinct.members + sites->distinct.starts[sites->tree.rows[site]];
}

/* The least cost within which a site has `min_samples` rows, its own included, for the `count`
 * sites in `chosen`, or for all if that is NULL. Memory does not grow with rows * min_samples. */
MUST_CHECK Status sites_core_costs(const Sites *sites, size_t min_samples, const uint32_t *chosen,
                                   size_t count, double *costs, Task *task);
