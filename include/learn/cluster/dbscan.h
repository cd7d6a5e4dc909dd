/* DBSCAN (Ester, Kriegel, Sander and Xu, 1996). */
#pragma once

#include "learn/method.h"
#include "num/metric.h"

/* A distance counts as within eps if it exceeds it by no more than this share, so that the rounding
 * of 0.3 - 0.2 does not decide who is a neighbour at eps 0.1. */
#define DBSCAN_TOLERANCE 1e-9

typedef struct DbscanOptions {
    double eps;         /* 0 to take it from the knee of the k-distances */
    size_t min_samples; /* rows within eps that make a row a core row, itself included */
    Metric metric;
    bool exact; /* on a large table too */
} DbscanOptions;

typedef struct Dbscan {
    Clustering clustering;
    double eps;
    double knee; /* that eps was widened from; 0 if eps was given */
    bool approximate;
    bool *is_core; /* by row */
    size_t cores;
    size_t distinct;
} Dbscan;

/* Each row's distance to its min_samples-th nearest row, itself included, in rising order. On a
 * large table they are those of an even sample of the rows. */
typedef struct KDistances {
    size_t count;
    double *distances;
} KDistances;

/* A border row joins the cluster of its nearest core row. No neighbourhood is stored, so memory is
 * linear for any eps; time is about n log n in a few dimensions. */
MUST_CHECK Status dbscan_fit(const Matrix *matrix, const DbscanOptions *options, Arena *arena,
                             Dbscan *fit, Task *task);

MUST_CHECK Status dbscan_k_distances(const Matrix *matrix, const DbscanOptions *options,
                                     Arena *arena, KDistances *curve, Task *task);

/* The distance at which the curve lies furthest below the line between its ends, rounded up to
 * three digits. If that is in the lower half, the upper half's is taken instead. It is zero only if
 * every distance is. */
double dbscan_knee(const KDistances *curve);

/* Keeps `options`. */
Clusterer dbscan_clusterer(const DbscanOptions *options);
