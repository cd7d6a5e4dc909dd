/* The polychoric correlation of one cross-table. */
#pragma once

#include "num/correlation.h"

/* Where a normal variable is cut to give a column's categories in their observed shares. */
typedef struct Thresholds {
    size_t categories;
    double cuts[CORRELATION_MOST_CATEGORIES + 1]; /* from minus to plus infinity */
} Thresholds;

typedef struct CrossTable {
    double cells[CORRELATION_MOST_CATEGORIES + 1][CORRELATION_MOST_CATEGORIES + 1];
} CrossTable;

Thresholds polychoric_thresholds(const double *counts, size_t categories);

/* Olsson's two-step estimate: the correlation that makes the counts likeliest, given the
 * thresholds. It stays within 0.9999 of zero, and is NaN if either margin has a single category. */
double polychoric_estimate(const CrossTable *counts, const Thresholds *down,
                           const Thresholds *across);

/* The number of rows times the sampling variance of atanh of that estimate, by the infinitesimal
 * jackknife. It allows for the thresholds being estimated, and does not rest on the variables being
 * normal. NaN where there is no estimate, or it lies at its limit. */
double polychoric_variance(const CrossTable *counts, const Thresholds *down,
                           const Thresholds *across);
