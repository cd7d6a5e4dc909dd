/* What makes a row likelier to be in one class than another: multinomial logistic regression. Where
 * membership is uncertain, the label is a fallible indicator of the class, with known errors, as in
 * Vermunt's (2010) three-step maximum likelihood. */
#pragma once

#include "learn/judge/membership.h"

enum {
    PREDICTORS_MOST_COEFFICIENTS = 600,
};

/* A log odds ratio. Where the likelihood rises without end along it, as when a category has no
 * member of some class, it has no estimate, and all of these are NaN. */
typedef struct Coefficient {
    double value;
    double error;
    double low; /* its 95% interval */
    double high;
    double p;
} Coefficient;

typedef struct JointTest {
    double statistic; /* chi-square */
    double degrees;
    double p;
} JointTest;

typedef struct Regression {
    size_t terms;     /* the design's columns */
    size_t contrasts; /* the groups but the reference, in their order */
    size_t redundant; /* a term that earlier ones give, so nothing was fitted; or else `terms` */
    Coefficient *coefficients; /* for each contrast, the terms and then the intercept */
    Matrix covariance;         /* of those, for terms of variance 1 */
    double *standardised;      /* their values for such terms */
    double log_likelihood;
    JointTest overall; /* by the likelihood ratio, or with sampling weights by Wald's test */
    bool converged;
} Regression;

/* Every row has a label and a full line of the `design`, and `reference` is a label. Newton's
 * method takes about ten steps of rows * coefficients^2. Errors come from the observed information,
 * or with sampling weights from the sandwich. */
MUST_CHECK Status predictors_fit(const Membership *membership, const Matrix *design,
                                 size_t reference, Arena *arena, Regression *regression,
                                 Task *task);

static inline const Coefficient *predictors_coefficient(const Regression *regression,
                                                        size_t contrast, size_t term) {
    return &regression->coefficients[contrast * (regression->terms + 1) + term];
}

/* Wald's test that `count` terms from `first` on are zero in every contrast. Its statistic is NaN
 * if any of them has no estimate. */
MUST_CHECK Status predictors_test(const Regression *regression, size_t first, size_t count,
                                  JointTest *test, Error *error);
