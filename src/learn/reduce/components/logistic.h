/* Logistic regression with a ridge. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

/* Minimises the negative log-likelihood plus half the sum of the squared slopes, by Newton's method
 * from where the `coefficients` stand: the intercept, then slopes for the first `count` predictors.
 * Each row of `predictors` holds one of them, for all the cases. */
MUST_CHECK Status logistic_fit(const Matrix *predictors, size_t count, const double *classes,
                               double *coefficients, Task *task);

/* The chance of class 1 for one row. */
double logistic_chance(const double *row, size_t count, const double *coefficients);
