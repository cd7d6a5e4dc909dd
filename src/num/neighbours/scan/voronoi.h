/* The centres of the cells (cells.h). Any would give right answers; good ones give them sooner. */
#pragma once

#include "num/points.h"

/* A few rounds of Lloyd's algorithm on evenly spaced points. `count` is a power of two, and centres
 * whose numbers share their high bits lie together. */
MUST_CHECK Status voronoi_centres(const Points *points, size_t count, Arena *arena, Points *centres,
                                  Task *task);

/* The nearest centre of each point, the same on every processor. */
MUST_CHECK Status voronoi_assign(const Points *points, const Points *centres, uint32_t *nearest,
                                 Task *task);
