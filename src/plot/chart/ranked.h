/* Values by group and rank, for quantiles. They are dealt into buckets of equal width, and a bucket
 * is sorted only when it is first read, so a few ranks among n values cost about three passes. */
#pragma once

#include "../layer.h"

typedef struct Ranked {
    size_t buckets; /* of each group */
    size_t *starts; /* of each bucket of each group from 0, and then the end */
    double *values;
    bool *sorted;
    Arena *arena;
} Ranked;

/* Missing values are left out. If the arena refuses, here or later, it says so and ranks are
 * wrong, but safe to read once this has returned true. */
bool ranked_make(PlotSeries values, size_t count, const PlotGroups *groups, Arena *arena,
                 Ranked *ranked);

size_t ranked_size(const Ranked *ranked, size_t group);

/* From 0 for the group's least. */
double ranked_at(const Ranked *ranked, size_t group, size_t rank);

/* Interpolated as by NumPy and R. The group must not be empty. */
double ranked_quantile(const Ranked *ranked, size_t group, double share);

/* How many of the group's values are less than `limit`. */
size_t ranked_below(const Ranked *ranked, size_t group, double limit);
