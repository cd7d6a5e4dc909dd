/* How well a model of the correlations fits, as indices made from its likelihood ratio. */
#pragma once

#include <stddef.h>

/* What is undefined, such as most of these without degrees of freedom, is NaN. */
typedef struct ModelFit {
    double chi_square;
    double degrees; /* of freedom; below 0, many solutions fit equally well */
    double p;
    double cfi;   /* Bentler (1990) */
    double tli;   /* Tucker and Lewis (1973) */
    double rmsea; /* Steiger (1990), with a 90% interval (Browne and Cudeck, 1992) */
    double rmsea_low;
    double rmsea_high;
    double bic; /* less that of the saturated model */
} ModelFit;

/* Twice the log-likelihood for each row by which a model falls short of the saturated one. */
typedef struct Discrepancy {
    double model;
    double baseline; /* of features that are all uncorrelated */
    double degrees;  /* the model's */
    size_t features;
    double rows;
} Discrepancy;

/* With Bartlett's correction, as R's psych has them. */
ModelFit model_fit_exploratory(Discrepancy discrepancy, size_t factors);

/* As R's lavaan has them. */
ModelFit model_fit_confirmatory(Discrepancy discrepancy);
