/* The likelihood of a confirmatory model, its derivatives, and the search for its maximum.
 *
 * The fitted matrix is L P L' + U, for loadings L, factor correlations P and unique variances U.
 * Its derivative by any parameter is a b' + b a', where a and b are columns of [I, L P, L]. So one
 * formula serves all the parameters, and also those that the structure leaves out. */
#pragma once

#include "learn/reduce/confirmatory.h"

typedef struct Parameter {
    size_t a;
    size_t b;
} Parameter;

typedef struct Estimate {
    Matrix loadings;
    Matrix correlations;
    double *unique;
    Matrix basis; /* [I, L P, L] */
    Matrix fitted;
    Matrix inverse;
    double discrepancy; /* infinite unless the fitted matrix is positive definite */
} Estimate;

typedef struct Likelihood {
    const Matrix *observed;
    double log_determinant;
    const Parameter *parameters;
    size_t count;
    Estimate estimate;

    /* With W the inverse, S the observed matrix and B the basis: B' W B, and B' (W - W S W) B. */
    Matrix products;
    Matrix slopes;
} Likelihood;

static inline Parameter parameter_of_pair(size_t item, size_t other) {
    return (Parameter){item, other};
}

static inline Parameter parameter_of_loading(const Matrix *loadings, size_t item, size_t factor) {
    return (Parameter){item, loadings->rows + factor};
}

static inline Parameter parameter_of_factors(const Matrix *loadings, size_t first, size_t second) {
    const size_t start = loadings->rows + loadings->columns;
    return (Parameter){start + first, start + second};
}

/* Check the arena before use. */
Estimate estimate_create(Arena *arena, size_t items, size_t factors);

/* Improves the estimate from where it stands, and leaves the derivatives at the last one. */
MUST_CHECK Status likelihood_maximise(Likelihood *likelihood, Arena *arena, bool *converged,
                                      Task *task);

/* Brings the rest up to date, after the estimate's parameters were set. */
MUST_CHECK Status likelihood_refresh(Likelihood *likelihood, Task *task);

/* The discrepancy's first derivative, and the expectation of its second. */
double likelihood_slope(const Likelihood *likelihood, Parameter parameter);
double likelihood_curvature(const Likelihood *likelihood, Parameter first, Parameter second);

/* Fills `lower` with the Cholesky factor of the parameters' curvatures, with `damping` added to
 * their diagonal. False if there is none. */
MUST_CHECK bool likelihood_factorise(const Likelihood *likelihood, double damping,
                                     const Matrix *lower);
