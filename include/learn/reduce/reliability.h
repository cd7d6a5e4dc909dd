/* The reliability of a scale's sum, from its items' correlations after any reversal. What is
 * undefined is NaN. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

/* A 95% interval for normal items. */
typedef struct ReliabilityInterval {
    double low;
    double high;
} ReliabilityInterval;

/* Feldt's (1965), for Cronbach's alpha of so many items and rows. */
ReliabilityInterval reliability_alpha_interval(double alpha, size_t items, double rows);

/* Alpha of the standardised items. Of polychoric correlations, this is ordinal alpha (Zumbo,
 * Gadermann and Zeisser, 2007). */
double reliability_standardised_alpha(const Matrix *correlations);

typedef struct Omega {
    double value;
    ReliabilityInterval interval; /* by the delta method, on the scale of log(1 - omega) */
    const char *problem;          /* why 3 or more items have none, as a clause; or NULL */
} Omega;

/* McDonald's (1999) omega: s^2 / (s^2 + u), for the sums s of the loadings and u of the unique
 * variances under one maximum likelihood factor. Costs a confirmatory_fit. */
MUST_CHECK Status reliability_omega(const Matrix *correlations, double rows, Omega *omega,
                                    Task *task);
