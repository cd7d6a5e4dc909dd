/* DBSCAN's radius when the user gives none. */
#pragma once

#include "../unique_points.h"

/* The knee of the k-distances, widened until it closes the cracks that chance leaves in a thin
 * cluster. It costs about as much as HDBSCAN. */
MUST_CHECK Status radius_choose(UniquePoints *unique, size_t min_samples, double *knee, double *eps,
                                Task *task);
