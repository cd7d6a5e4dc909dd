/* Classical multidimensional scaling (Torgerson, 1952; Gower, 1966): the leading eigenvectors of
 * the doubly centred squared distances. */
#pragma once

#include "learn/method.h"

enum {
    MDS_MOST_EXACT_ROWS = 3000,
    MDS_LANDMARKS = 1000, /* above that */
};

typedef struct MdsOptions {
    size_t dimensions;
    Metric metric;
    /* With more rows than this, so many evenly spaced ones are scaled, and every row is placed by
     * its distances to them (de Silva and Tenenbaum, 2004). Euclidean distances need none. */
    size_t landmarks;
} MdsOptions;

typedef struct Mds {
    Matrix coordinates;        /* as many as were asked for, or as there are positive eigenvalues */
    const double *eigenvalues; /* the positive ones, falling; as for all rows, even by landmarks */
    size_t rank;               /* their number */
    double positive_total;
    double negative_total; /* in size; 0 if the distances are those of points in some space */
    size_t landmarks;      /* the rows that were scaled */
    Model model;           /* none for precomputed distances */
} Mds;

/* For m landmarks, time is m^3 + rows * m * columns, and memory m^2 and linear in the rows.
 * Euclidean distances cost one pca_fit. */
MUST_CHECK Status mds_fit(const Matrix *matrix, const MdsOptions *options, Arena *arena, Mds *mds,
                          Task *task);

/* A quick picture of the rows under a general metric, to start or draw from: a scaling by a few
 * landmarks. `scores` has `count` columns, with zeros beyond the rank. */
MUST_CHECK Status mds_sketch(const Matrix *matrix, Metric metric, size_t count, Arena *arena,
                             Matrix *scores, Task *task);

/* Keeps `options`. */
Reducer mds_reducer(const MdsOptions *options);

extern const ModelType mds_model_type;
