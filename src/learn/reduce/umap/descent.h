/* UMAP's stochastic gradient descent. */
#pragma once

#include "learn/graph.h"
#include "learn/reduce/umap.h"
#include "num/distinct.h"

/* Moves the distinct rows on from `start`, and gives the coordinates of all rows. */
MUST_CHECK Status umap_descend(const Graph *graph, const Distinct *distinct, const Matrix *start,
                               const UmapOptions *options, uint64_t seed, Arena *arena,
                               Matrix *coordinates, Task *task);
