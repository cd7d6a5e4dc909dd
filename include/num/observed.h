/* Statistics of one column of a sample that has missing cells or weights. */
#pragma once

#include "num/sample.h"

/* A column's values that are not missing, from the smallest up. */
typedef struct Observed {
    double *values;
    double *weights;
    size_t count;
    double total; /* of the weights */
} Observed;

MUST_CHECK Status observed_take(const Sample *sample, size_t column, Arena *arena,
                                Observed *observed, Error *error);

/* The same in the order of the rows, which is quicker, and serves the mean. */
MUST_CHECK Status observed_gather(const Sample *sample, size_t column, Arena *arena,
                                  Observed *observed, Error *error);

/* These need at least one value, and give what they would if each were repeated by its weight. */
double observed_quantile(const Observed *observed, double share);
double observed_mean(const Observed *observed);

/* With divisor n - 1, for n the total weight; NaN unless that is above 1. */
double observed_sd(const Observed *observed);
