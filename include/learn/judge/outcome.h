/* Whether groups differ on something that did not build them.
 *
 * Where membership is uncertain, means, shares, effects and contrasts are those of the unseen
 * classes, by the weights of Bolck, Croon and Hagenaars (2004), with the sandwich variances of Bakk
 * and Vermunt (2016). The overall tests need no correction: the classes are all alike exactly when
 * the assigned groups are. */
#pragma once

#include "learn/judge/membership.h"

enum {
    OUTCOME_MOST_CONTRASTED = 20, /* groups */
    OUTCOME_MOST_CELLS = 250000,  /* groups by categories, in a table of shares */
};

/* Two groups set against each other. What is undefined is NaN. */
typedef struct Contrast {
    size_t first; /* labels */
    size_t second;
    double difference; /* of the means, first less second, with its 95% interval */
    double low;
    double high;
    double effect;    /* Cohen's d, or for categories Cramer's V */
    double statistic; /* t, or chi-square */
    double degrees;
    double p;
    double adjusted_p; /* by Holm, for all the pairs */
} Contrast;

typedef struct Contrasts {
    Contrast *pairs;
    size_t count;
} Contrasts;

typedef struct GroupMean {
    size_t count; /* of the observations that were assigned to it */
    double mean;  /* these are NaN for a group too small to have them */
    double deviation;
    double low; /* the mean's 95% interval, from the group's own variance */
    double high;
} GroupMean;

typedef struct Welch {
    GroupMean *groups; /* from group 1 */
    size_t compared;   /* groups with two values or more; the others are left out of the rest */
    size_t rows;       /* in those */
    bool has_constant_group;
    bool corrected; /* false for uncertain membership too, if a class has too few values */

    /* NaN unless two groups are compared and all of them vary. */
    double statistic;
    double upper_degrees;
    double lower_degrees;
    double p;

    double eta_squared;          /* the share of the variance that lies between the groups */
    double assigned_eta_squared; /* the same without the correction */
    Contrasts contrasts;
} Welch;

/* Welch's (1951) one-way analysis of variance, which does not assume equal variances, and his t for
 * each pair. Rows with a NaN value are left out. Linear time. */
MUST_CHECK Status outcome_welch(const Membership *membership, const double *values, Arena *arena,
                                Welch *welch, Error *error);

typedef struct ChiSquare {
    double statistic; /* NaN, like p and V, unless both divisions have two groups with rows */
    double degrees;
    double p;
    double least_expected; /* under 5, the p-value is only approximate */
    size_t rows;
    bool corrected;

    double cramers_v;
    double assigned_cramers_v;

    /* Groups by categories; all three are empty if that is too many cells. */
    Matrix counts; /* weighted, as assigned */
    Matrix shares; /* of each group */
    Contrasts contrasts;
} ChiSquare;

/* Pearson's (1900) test of independence, without a continuity correction; with sampling weights it
 * is divided by the mean design effect (Rao and Scott, 1981). `categories` run from 1 to `count`,
 * and rows with a lower one are left out. Empty groups do not count. Linear time. */
MUST_CHECK Status outcome_chi_square(const Membership *membership, const int32_t *categories,
                                     size_t count, Arena *arena, ChiSquare *test, Error *error);
