/* The likelihood of a multinomial logistic regression with fallible labels, and its derivatives. */
#pragma once

#include "learn/judge/membership.h"

typedef struct Multinomial {
    const Membership *membership;
    Matrix design;    /* with a column of ones */
    size_t reference; /* the class, from 0, that has no coefficients */
} Multinomial;

typedef enum Curvature {
    CURVATURE_NONE,
    CURVATURE_OBSERVED, /* minus the Hessian */
    CURVATURE_COMPLETE, /* the same if the classes were seen, which is never indefinite */
    CURVATURE_SCORES,   /* the variance of the gradient, from the rows' own */
} Curvature;

typedef struct MultinomialPoint {
    double log_likelihood;
    double *gradient;
    Matrix curvature; /* left alone for CURVATURE_NONE */
} MultinomialPoint;

/* Fills the `point`'s arrays. The coefficients are a line of the design's for each other class. */
MUST_CHECK Status multinomial_evaluate(const Multinomial *model, const double *coefficients,
                                       Curvature curvature, MultinomialPoint *point, Task *task);
