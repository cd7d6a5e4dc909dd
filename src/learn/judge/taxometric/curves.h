#pragma once

#include "learn/judge/taxometric.h"

#define TAXOMETRIC_WIDEST_SCORE 3.5

typedef struct TaxometricCurves {
    double points[TAXOMETRIC_METHODS][TAXOMETRIC_POINTS];
} TaxometricCurves;

/* The curves of standardised indicators, each averaged over its choices of input. Ties are broken
 * at random. With two indicators all but MAMBAC's are left zero. */
MUST_CHECK Status taxometric_curves(const Matrix *indicators, uint64_t seed,
                                    TaxometricCurves *curves, Task *task);

/* Adds the L-Mode curve to zeros. */
MUST_CHECK Status taxometric_lmode(const Matrix *indicators, double *curve, Task *task);

/* The standard score at which a point of that curve lies. */
double taxometric_lmode_place(size_t point);

/* Where a curve's point lies: as a share of the rows, or for L-Mode as a standard score. */
double taxometric_place(TaxometricMethod method, size_t point, size_t rows);
