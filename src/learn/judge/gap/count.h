/* Counting one half of the rows in windows that were placed on the other. */
#pragma once

#include "learn/judge/gap.h"

typedef struct GapHalves {
    Matrix training;
    const int32_t *labels; /* of the training rows; 0 for none */
    size_t clusters;
    Matrix held_out;
    int32_t *sides; /* receives the cluster nearest to each held-out row, but not in moats */

    const GapPair *pairs;
    size_t pair_count;
} GapHalves;

typedef struct GapCount {
    double ends[2]; /* each the mean of `windows` counts */
    size_t windows[2];
    double middle;
    double place;
    double profile[GAP_PROFILE];
} GapCount;

/* These fill a zeroed count for each pair, and leave it zero if the half lacks either cluster. */
MUST_CHECK Status gap_count_axes(const GapHalves *halves, GapCount *counts, Task *task);
MUST_CHECK Status gap_count_paths(const GapHalves *halves, GapCount *counts, Task *task);
MUST_CHECK Status gap_count_moats(const GapHalves *halves, GapCount *counts, Task *task);
