/* What `sweep factor` keeps, and its plots. */
#pragma once

#include "learn/reduce/factor.h"
#include "learn/reduce/horn.h"
#include "session/view.h"

typedef struct Retention {
    size_t count;
    const double *sizes; /* the numbers of factors that were tried, rising */
    FactorTrial *trials;
    double *bics; /* these three by trial */
    double *rmseas;
    double *averages;     /* Velicer's */
    double lowest_bic;    /* the size that has it, or NaN */
    size_t least_average; /* the number of components that has it, from 0 */
    Horn components;
    Horn factors;
} Retention;

extern const PlotKind retention_plots[];
