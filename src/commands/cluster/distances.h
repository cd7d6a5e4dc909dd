/* What the commands that work from distances between rows share. */
#pragma once

#include "commands/clustering.h"
#include "learn/cluster/dendrogram.h"
#include "learn/cluster/nearest_neighbour.h"

/* Gives a clustering the nearest-neighbour rule as its model, on the rows that are `eligible`, or
 * all for NULL. `radii` go from cluster 1, and may be NULL. Both are copied.
 * A table of distances gives no model. */
MUST_CHECK Status distances_keep_model(Result *result, const bool *eligible, const double *radii,
                                       Error *error);

/* Warns if ties between distances, or repeated rows, did much to shape a tree. `share` is that
 * of its merges which were tied. */
void distances_warn_of_ties(Call *call, const Dendrogram *tree, double share);

/* Warns if rows repeat often, with how many clusters are copies of a single row. */
void distances_warn_of_repeats(Call *call, const Space *space, const Clustering *clustering,
                               size_t distinct);
