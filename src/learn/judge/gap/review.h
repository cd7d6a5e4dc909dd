/* Each route to a gap has a blind spot, which another route covers. These revise the pairs of
 * `gaps`, and leave its sets to be joined again. */
#pragma once

#include "learn/judge/gap.h"

/* An arc, a wave or a ring piles up at both ends of an axis across it, though it has no gap. So
 * where the rows bend, a gap is withdrawn if the densest path in the leading components is full. */
MUST_CHECK Status gap_look_for_bends(const Solution *solution, const Discreteness *discreteness,
                                     uint64_t seed, const Gaps *gaps, Task *task);

/* A cloud that narrows at both ends, as scores do at a floor and a ceiling, is densest there
 * without having fewer rows in between. So where straight boundaries tell the clusters apart, a gap
 * along a path is withdrawn if the axis firmly has none. */
MUST_CHECK Status gap_look_for_bulges(const Solution *solution, const Discreteness *discreteness,
                                      uint64_t seed, const Gaps *gaps, Task *task);

/* A path crosses between thin bands in one window, which holds few rows. So a pair that it did not
 * separate is counted again along its moat, if it has one. */
MUST_CHECK Status gap_look_for_moats(const Solution *solution, const Discreteness *discreteness,
                                     uint64_t seed, const Gaps *gaps, Task *task);

/* Withdraws a path's gap between two stretches of a thin band, unless the dip is deep. */
MUST_CHECK Status gap_look_for_bands(const Solution *solution, uint64_t seed, const Gaps *gaps,
                                     Task *task);
