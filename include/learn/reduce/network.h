/* Networks of regularised partial correlations. */
#pragma once

#include "learn/reduce/invertible.h"

enum {
    NETWORK_PENALTIES = 100,
};

typedef struct Network {
    Matrix weights;          /* partial correlations; symmetric, with zeros on the diagonal */
    const double *strengths; /* each feature's sum of their sizes */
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
