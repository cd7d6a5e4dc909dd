/* Taxometrics: is the structure under some indicators two overlapping classes, or a dimension? */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

/* A comparison curve fit index between these is ambiguous. */
#define TAXOMETRIC_DIMENSIONAL 0.45
#define TAXOMETRIC_CATEGORICAL 0.55

enum {
    TAXOMETRIC_POINTS = 50,
    TAXOMETRIC_FEWEST_ROWS = 100,
    TAXOMETRIC_MOST_COLUMNS = 100,
};

typedef enum TaxometricMethod {
    TAXOMETRIC_MAMBAC, /* mean above minus below a cut along another indicator */
    TAXOMETRIC_MAXEIG, /* covariation of each pair of others in windows along an indicator */
    TAXOMETRIC_LMODE,  /* the density of the first factor's scores */
    TAXOMETRIC_METHODS,
} TaxometricMethod;

typedef struct TaxometricOptions {
    size_t samples;   /* of each kind of comparison data */
    double base_rate; /* the higher class's share of the rows; 0 to estimate it */
    uint64_t seed;
} TaxometricOptions;

/* What the curves of one kind of comparison data were like. */
typedef struct TaxometricBand {
    double mean[TAXOMETRIC_POINTS];
    double deviation[TAXOMETRIC_POINTS];
} TaxometricBand;

typedef struct TaxometricFit {
    double places[TAXOMETRIC_POINTS]; /* a share of the rows, or for L-Mode a factor score */
    double curve[TAXOMETRIC_POINTS];
    TaxometricBand categorical;
    TaxometricBand dimensional;
    double ccfi; /* from 0, like the dimensional curve, to 1, like the categorical one */
} TaxometricFit;

/* The indicators' correlations within one of the supposed classes. */
typedef struct TaxometricWithin {
    double mean;
    double largest;
} TaxometricWithin;

typedef struct Taxometric {
    size_t rows; /* used: a random sample of a very large matrix */
    size_t columns;
    TaxometricFit fits[TAXOMETRIC_METHODS];
    double ccfi; /* the methods' mean */

    double base_rate;
    bool *reversed;       /* indicators that run against the others, and were turned round */
    double mean_validity; /* the indicators' mean Cohen's d between the supposed classes */
    double mean_correlation;
    TaxometricWithin within[2]; /* the lower class, and the higher */
} Taxometric;

/* How many of the fits exist: MAMBAC alone can work with two indicators. */
static inline size_t taxometric_methods(const Taxometric *taxometric) {
    return taxometric->columns > 2 ? TAXOMETRIC_METHODS : 1;
}

/* The comparison curve fit index (Ruscio, Ruscio and Meron, 2007), RMSR(dimensional) / (that +
 * RMSR(categorical)). Dimensional comparison data are twins (learn/judge/twin.h) of all the rows.
 * Categorical ones join a twin of the rows with the highest totals to a twin of the rest. Needs two
 * columns that vary, and TAXOMETRIC_FEWEST_ROWS rows. Costs a few times samples * rows * columns^2.
 */
MUST_CHECK Status taxometric_fit(const Matrix *indicators, const TaxometricOptions *options,
                                 Arena *arena, Taxometric *taxometric, Task *task);
