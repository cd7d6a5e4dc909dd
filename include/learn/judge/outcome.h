/* Whether groups differ on something that did not build them. */
#pragma once

#include "learn/judge/agreement.h"

typedef struct GroupMean {
    size_t count;
    double mean; /* these are NaN for a group too small to have them */
    double deviation;
    double low; /* the mean's 95% interval, from the group's own variance */
    double high;
} GroupMean;

typedef struct Welch {
    GroupMean *groups; /* from group 1 */
    size_t compared;   /* groups with two values or more; the others are left out of the rest */
    size_t rows;       /* in those */
    bool has_constant_group;

    /* NaN unless two groups are compared and all of them vary. */
    double statistic;
    double upper_degrees;
    double lower_degrees;
    double p;

    double eta_squared; /* the share of the variance that lies between the groups */
} Welch;

/* Welch's (1951) one-way analysis of variance, which does not assume equal variances. Rows with a
 * label below 1 or a NaN value are left out. Linear time. */
MUST_CHECK Status outcome_welch(const double *values, const int32_t *labels, size_t rows,
                                size_t groups, Arena *arena, Welch *welch, Error *error);

typedef struct ChiSquare {
    double statistic; /* NaN, like p and V, unless both divisions have two groups with rows */
    double degrees;
    double p;
    double cramers_v;
    double least_expected; /* under 5, the p-value is only approximate */
} ChiSquare;

/* Pearson's (1900) test of independence, without a continuity correction. Empty groups do not
 * count. */
ChiSquare outcome_chi_square(const CrossTable *table);
