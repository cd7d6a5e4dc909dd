/* Networks of regularised partial correlations. */
#pragma once

#include "learn/reduce/invertible.h"

enum {
    NETWORK_PENALTIES = 100,
};

typedef struct Network {
    Matrix weights; /* partial correlations; symmetric, with zeros on the diagonal */
    size_t edges;
    size_t chosen; /* of the penalties, which fall from the largest correlation to 1% of it */
    double penalties[NETWORK_PENALTIES];
    double ebic[NETWORK_PENALTIES];
    bool converged;
} Network;

/* Friedman, Hastie and Tibshirani's (2008) graphical lasso at each penalty, keeping the network
 * with the lowest extended BIC of Foygel and Drton (2010); `gamma` 0 gives the plain BIC. A sweep
 * over the features costs features * edges. */
MUST_CHECK Status network_fit(const Invertible *source, double gamma, Arena *arena,
                              Network *network, Task *task);

/* The same to about four decimals, on one thread and several times as fast, for resamples. */
MUST_CHECK Status network_refit(const Invertible *source, double gamma, Arena *arena,
                                Network *network, Task *task);

/* Below this share of the largest penalty, the lasso lets in many false edges (Williams and Rast,
 * 2020). */
#define NETWORK_DENSE_SHARE 0.1
bool network_is_dense(const Network *network);
