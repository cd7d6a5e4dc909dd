/* From the distances to each row's neighbours to a graph of affinities. Both take time n k. */
#pragma once

#include "learn/graph.h"

/* UMAP's fuzzy set. A row's weights are exp(-(distance - nearest distance) / sigma), with sigma
 * such that they sum to log2(k + 1), but at least a thousandth of the row's mean distance. */
MUST_CHECK Status affinity_fuzzy(const Neighbours *neighbours, Arena *arena, Graph *graph,
                                 Task *task);

/* Those weights themselves, one for each neighbour, before the two ends of an edge are joined. */
MUST_CHECK Status affinity_fuzzy_weights(const Neighbours *neighbours, Arena *arena,
                                         const float **weights, Task *task);

/* t-SNE's joint probabilities, times the number of rows: each row spreads a Gaussian of the given
 * perplexity over its neighbours, and an edge has the mean of its two probabilities. */
MUST_CHECK Status affinity_gaussian(const Neighbours *neighbours, double perplexity, Arena *arena,
                                    Graph *graph, Task *task);
