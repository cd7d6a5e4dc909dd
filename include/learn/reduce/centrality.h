/* How central each node of a network is, and which nodes belong together. `weights` is symmetric,
 * with zeros on the diagonal. */
#pragma once

#include "learn/method.h"

typedef enum Centrality {
    CENTRALITY_STRENGTH,  /* the sum of the sizes of a node's edges */
    CENTRALITY_INFLUENCE, /* their sum with their signs (Robinaugh, Millner and McNally, 2016) */
    CENTRALITY_BRIDGE,    /* the strength towards other communities (Jones, Ma and McNally, 2021) */
    CENTRALITIES,
} Centrality;

/* Overwrites `values`, which has a row for each kind. A node of community 0 is in none, and its
 * edges are no bridges. */
void centrality_measure(const Matrix *weights, const int32_t *communities, const Matrix *values);

/* The division with the highest modularity that many starts of the Leiden algorithm find, on the
 * sizes of the weights, which are at most 1. A node without edges gets the label 0. */
MUST_CHECK Status centrality_communities(const Matrix *weights, Arena *arena,
                                         Clustering *communities, Task *task);
