/* The search for the unique variances of a factor model. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

/* The lower bound on a unique variance, as in R's psych and factanal. */
#define MINRES_LEAST_UNIQUE 0.005

/* Improves `unique` from where it stands, and fills `loadings` (features by factors). */
MUST_CHECK Status minres_search(const Matrix *correlations, double *unique, const Matrix *loadings,
                                bool *converged, Task *task);
