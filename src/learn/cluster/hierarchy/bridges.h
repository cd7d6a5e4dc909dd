/* Light edges between the pieces of a graph of neighbours.
 *
 * The lightest edge between two groups is often in no list, and an approximate search misses such
 * edges first. Yet they set the top of the tree, and so which clusters are chosen. */
#pragma once

#include "links.h"

/* `pieces` numbers each point's piece, from 0 to below `count`. Each piece is joined to those with
 * the nearest centroids, and to enough others to connect them all: by the pair of least mutual
 * reachability among the points that face each other. Heights and `cores` are surrogates. */
MUST_CHECK Status bridges_build(const Points *points, const double *cores, const uint32_t *pieces,
                                size_t count, Arena *arena, Link **bridges, size_t *bridge_count,
                                Task *task);
