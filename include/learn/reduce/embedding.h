/* The rows of a method that gives each a point in a graph of neighbours: UMAP, t-SNE, Leiden. */
#pragma once

#include "num/distinct.h"
#include "num/neighbours.h"

/* Rows that the metric cannot tell apart, such as multiples of each other under the cosine, count
 * as identical and share a point. */
typedef struct EmbeddingRows {
    Metric metric;
    Matrix given;      /* as the user has them; not a copy */
    Matrix prepared;   /* by metric_prepare */
    Distinct distinct; /* of the prepared rows */
} EmbeddingRows;

MUST_CHECK Status embedding_rows(const Matrix *matrix, Metric metric, Arena *arena,
                                 EmbeddingRows *rows, Task *task);

static inline size_t embedding_points(const EmbeddingRows *rows) {
    return rows->distinct.matrix.rows;
}

/* The k nearest other points of each point; k is below their number. */
MUST_CHECK Status embedding_neighbours(const EmbeddingRows *rows, size_t k, NeighbourUse use,
                                       Arena *arena, Neighbours *nearest, Task *task);

/* A quick picture of the points in `count` dimensions, to start a map from. */
MUST_CHECK Status embedding_sketch(const EmbeddingRows *rows, size_t count, Arena *arena,
                                   Matrix *scores, Task *task);
