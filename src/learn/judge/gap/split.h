#pragma once

#include "learn/judge/gap.h"

/* Appends the pairs that the route of `gaps` tests. */
MUST_CHECK Status gap_list_pairs(const Solution *solution, uint64_t seed, Arena *arena, Gaps *gaps,
                                 Task *task);

/* Splits the solution's rows GAP_SPLITS times, counts both halves of each along the route of
 * `gaps`, and fills in its recovery and the evidence for each of its pairs. */
MUST_CHECK Status gap_split_and_count(const Solution *solution, const Discreteness *discreteness,
                                      uint64_t seed, Gaps *gaps, Task *task);
