/* What a bifactor solution says of a total score and its subscales (Rodriguez, Reise and Haviland,
 * 2016). Each item counts in the direction of its key on the general factor. */
#pragma once

#include "base/error.h"
#include "num/matrix.h"

/* Of the sum of some standardised items. The shares are NaN if there are no items. */
typedef struct BifactorScale {
    size_t items;
    double omega;   /* the share of its variance that all the factors explain */
    double general; /* that the general factor does: for the total, omega hierarchical */
    double own;     /* that its own factor does */
    double common;  /* its factor's share of all the common variance */
} BifactorScale;

/* Fills a scale for each of the uncorrelated factors: the total for the first, which is general,
 * and for each other the items that have a key on it, as in a Structure. */
MUST_CHECK Status bifactor_scales(const Matrix *loadings, const Matrix *keys, BifactorScale *scales,
                                  Error *error);
