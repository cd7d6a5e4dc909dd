/* A weighted graph, such as that of neighbours on which UMAP, t-SNE and Leiden are built. */
#pragma once

#include "num/neighbours.h"

/* Undirected: each edge is listed at both of its ends. */
typedef struct Graph {
    size_t points;
    size_t *starts; /* point p's edges are starts[p] up to starts[p + 1] */
    uint32_t *targets;
    float *weights; /* from GRAPH_LEAST_WEIGHT to 1 */
} Graph;

#define GRAPH_LEAST_WEIGHT 0x1p-30F

/* How the two weights that a pair of points give each other become one. */
typedef enum GraphUnion {
    GRAPH_FUZZY_UNION, /* u + v - u v */
    GRAPH_MEAN,
} GraphUnion;

/* `weights` are laid out as the neighbours are. Linear time. */
MUST_CHECK Status graph_join(const Neighbours *neighbours, const float *weights, GraphUnion rule,
                             Arena *arena, Graph *graph, Task *task);

/* The same graph, in which point p is the former point order[p]. */
MUST_CHECK Status graph_renumber(const Graph *graph, const uint32_t *order, Arena *arena,
                                 Graph *renumbered, Task *task);

/* The connected pieces of a graph. */
typedef struct Pieces {
    size_t count;
    uint32_t *order;  /* the points, piece by piece, each piece breadth first */
    uint32_t *starts; /* piece c is order[starts[c]] up to order[starts[c + 1]] */
} Pieces;

MUST_CHECK Status graph_pieces(const Graph *graph, Arena *arena, Pieces *pieces, Task *task);
