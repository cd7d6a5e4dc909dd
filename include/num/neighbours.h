/* The one neighbour search: the k nearest rows of every row. */
#pragma once

#include "base/task.h"
#include "num/kdtree.h"

typedef struct NeighbourOptions {
    size_t k;
    Metric metric;
    bool may_approximate; /* on large, wide data, where that is much faster */
    uint64_t seed;        /* of the approximation */
} NeighbourOptions;

/* Row r's neighbours are at r * k onwards, nearest first; of equally near rows the lower first. */
typedef struct Neighbours {
    size_t rows;
    size_t k;
    uint32_t *indices;
    double *distances;
    bool approximate; /* some true neighbours may be missing; the distances are still exact */
} Neighbours;

/* A row is not its own neighbour, though its copies are, so k must be below the number of rows.
 * The matrix is as the user has it: this calls metric_prepare. Repeated rows are searched once.
 * About n log n in a few dimensions and up to n^2 in many; memory is n k. */
MUST_CHECK Status neighbours_find(const Matrix *matrix, const NeighbourOptions *options,
                                  Arena *arena, Neighbours *neighbours, Task *task);

/* The exact search for the points of a tree, all different, with positions for indices and
 * surrogates for distances. */
MUST_CHECK Status neighbours_in_tree(const KdTree *tree, size_t k, uint32_t *positions,
                                     double *surrogates, Task *task);

/* For each row of `queries`, its k nearest rows of `matrix`, exactly; k is at most their number.
 * The queries may have missing cells under any metric. */
MUST_CHECK Status neighbours_query(const Matrix *matrix, const Matrix *queries, Metric metric,
                                   size_t k, Arena *arena, Neighbours *neighbours, Task *task);
