/* The search of a KdJob under a general metric, for which boxes bound nothing: every query is
 * set against every point, in time queries * points * columns. */
#pragma once

#include "kdtree_kernel.h"

/* Takes the place of KdKernels.walk. */
MUST_CHECK Status exhaustive_walk(const KdTree *tree, const KdJob *job, Packet *packet, Task *task);
