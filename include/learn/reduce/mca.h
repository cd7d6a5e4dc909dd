/* Multiple correspondence analysis (Benzécri, 1973; Greenacre, 2017), and with numeric features
 * among the nominal ones, factor analysis of mixed data (Pagès, 2004). Both are the principal
 * components of numbers divided by their SDs, and indicators by the roots of their shares. */
#pragma once

#include "learn/reduce/projection.h"

typedef struct Mca {
    bool is_mixed;
    size_t features;
    size_t rank;
    const double *eigenvalues; /* `rank` of them; unless mixed, divided by the number of features */
    const double *shares;      /* of the total inertia */
    double inertia;
    Projection projection; /* its means are the categories' shares of the rows */

    /* The sample's columns by the dimensions that were kept. A category's place is the mean of its
     * rows, which unless mixed is divided by their SD. A number's is its correlation. */
    Matrix places;
    Matrix correlations;
    Matrix contributions; /* each column sums to 1 */
    Matrix eta_squared;   /* by feature: the share of each dimension's variance that it explains */
} Mca;

/* Keeps up to `dimensions`. Rows count by their weights, and a missing cell stands at its column's
 * mean. Time is rows * columns * min(rows, columns). */
MUST_CHECK Status mca_fit(const Sample *sample, size_t dimensions, Arena *arena, Mca *mca,
                          Task *task);

/* Greenacre's (1993) share of a dimension, which leaves out each feature's table with itself. NaN
 * for mixed data or a single feature. */
double mca_adjusted_share(const Mca *mca, size_t dimension);

/* Keeps `dimensions`. */
Reducer mca_reducer(const size_t *dimensions);
