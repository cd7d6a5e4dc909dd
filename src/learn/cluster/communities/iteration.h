/* One iteration of the Leiden algorithm (Traag, Waltman and van Eck, 2019): move nodes between
 * communities, refine those into well connected parts, make each part one node of a coarser graph,
 * and begin again on that. About linear in the edges.
 */
#pragma once

#include "base/random.h"
#include "learn/graph.h"

/* The room for iterations on one graph. */
typedef struct Iteration Iteration;

MUST_CHECK Status iteration_create(const Graph *graph, double resolution, Arena *arena,
                                   Iteration **iteration, Task *task);

/* Never lowers the modularity of `communities`, which are numbers below that of the points. */
MUST_CHECK Status iteration_run(Iteration *iteration, Random *random, uint32_t *communities,
                                Task *task);
