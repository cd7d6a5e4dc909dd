/* Medians and other quantiles, without sorting. */
#pragma once

#include <stddef.h>

/* The quantile at `share` (0 to 1) of at least one value, none of them NaN, interpolated between
 * order statistics as NumPy and R do by default. Reorders `values`. Hoare's selection with random
 * pivots: linear time on average. */
double quantile_select(double *values, size_t count, double share);

/* The same by its position among the sorted values, from 0 to count - 1. */
double quantile_at(double *values, size_t count, double position);
