/* Intervals and p-values for correlations. */
#pragma once

#include "num/correlation.h"

typedef struct Significance {
    double low; /* of the 95% interval */
    double high;
    double p; /* two-sided */
} Significance;

/* Fisher's z interval, with Bonett and Wright's (2000) standard error for Spearman's, and the t
 * test. The interval is NaN unless `size` is above 3, and p unless it is above 2. */
Significance significance_of(double correlation, double size, CorrelationMethod method);

/* The same interval, and Wald's test, for a z whose variance is known. */
Significance significance_by_variance(double correlation, double variance);

/* For each pair of columns, the sample_effective_size of the rows that have both. */
MUST_CHECK Status significance_pair_sizes(const Sample *sample, Arena *arena, Matrix *sizes,
                                          Task *task);

/* Holm's (1979) step-down adjustment of any p-values, in place. NaN is no test, and stays. */
MUST_CHECK Status significance_holm(double *p, size_t count, Error *error);
