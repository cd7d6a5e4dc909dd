/* Where UMAP starts: Laplacian eigenmaps of the neighbour graph. */
#pragma once

#include "learn/graph.h"

enum {
    SPECTRAL_MOST_DIMENSIONS = 3,
};

/* Replaces `positions`, which on entry are a rough map such as principal components.
 * Each piece of the graph is laid out by the leading eigenvectors of its normalised
 * adjacency matrix, around its centre on the rough map and clear of the nearest other centre.
 *
 * The eigenvectors come from subspace iteration with Chebyshev filters, in a bounded number of
 * passes over the edges; they are only as exact as a start needs to be. */
MUST_CHECK Status spectral_layout(const Graph *graph, const Pieces *pieces, uint64_t seed,
                                  const Matrix *positions, Task *task);
