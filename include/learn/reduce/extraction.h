/* Unrotated loadings from a correlation matrix: by minimum residuals (Harman and Jones, 1966), by
 * maximum likelihood (Joreskog, 1967), or by iterated principal axes. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

/* The lower bound on a unique variance, as in R's psych and factanal. */
#define EXTRACTION_LEAST_UNIQUE 0.005

typedef enum ExtractionMethod {
    EXTRACTION_MINRES,
    EXTRACTION_ML, /* needs positive definite correlations */
    EXTRACTION_PAF,
} ExtractionMethod;

/* Improves `unique` from where it stands, and fills `loadings` (features by factors). Each step
 * costs features^3. */
MUST_CHECK Status extraction_search(const Matrix *correlations, ExtractionMethod method,
                                    double *unique, const Matrix *loadings, bool *converged,
                                    Task *task);

/* The minimum residual loadings on a single factor, of either sign, for any matrix of at least 3
 * features. They are found one at a time, at features^2 for each pass. False if they had not
 * settled. */
bool extraction_single_factor(const Matrix *correlations, double *loadings);
