/* How well a network comes out again, as Epskamp, Borsboom and Fried (2018) measure it in bootnet:
 * bootstrap intervals for its edges, and the stability of its centralities as rows are dropped. */
#pragma once

#include "learn/reduce/centrality.h"
#include "learn/reduce/network.h"

enum {
    ACCURACY_LEVELS = 10,          /* of dropping, from 5% of the rows to 75% */
    ACCURACY_EDGES = CENTRALITIES, /* the edges' weights are followed beside the centralities */
    ACCURACY_MEASURES,
};

/* A subsample agrees with the whole if their measures correlate above this. */
#define ACCURACY_AGREEMENT 0.7

/* A CS coefficient should not be under the first, and is best above the second. */
#define ACCURACY_LEAST_CS 0.25
#define ACCURACY_GOOD_CS 0.5

/* A network, and how it was made. */
typedef struct AccuracySubject {
    const Sample *sample;
    CorrelationMethod method;
    double gamma;
    const Matrix *weights;
    const int32_t *communities; /* which stay as they are in every resample */
} AccuracySubject;

/* Of a value over resamples. The interval is R's quantiles of type 6, at 2.5% and 97.5%. */
typedef struct AccuracySpread {
    double mean;
    double low;
    double high;
    double share_nonzero;
} AccuracySpread;

typedef struct Accuracy {
    size_t runs;                 /* of the bootstrap, and as many of dropping */
    size_t failed;               /* bootstrap samples that gave no network, and are left out */
    const AccuracySpread *edges; /* for the pairs (0, 1), (0, 2) ... (1, 2) ... */

    double dropped[ACCURACY_LEVELS]; /* as shares of the rows */
    /* A subsample that gives no network, or the same value everywhere, correlates at 0. */
    AccuracySpread correlations[ACCURACY_MEASURES][ACCURACY_LEVELS];
    /* The most that can be dropped while over 95% of the subsamples agree. */
    double cs[ACCURACY_MEASURES];
} Accuracy;

/* Costs 2 * runs networks, and keeps runs * features^2 / 2 numbers meanwhile. The levels take
 * turns, so `runs` is at least ACCURACY_LEVELS. */
MUST_CHECK Status accuracy_assess(const AccuracySubject *subject, size_t runs, uint64_t seed,
                                  Arena *arena, Accuracy *accuracy, Task *task);
