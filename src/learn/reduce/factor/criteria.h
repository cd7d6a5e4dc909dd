/* The searches behind rotation_fit. Each improves `transform`, a square matrix T, where it stands.
 * The rotated pattern is loadings * inverse(T'), and T has columns of length 1. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

/* How far a pattern is from simple. It also fills `slopes` with the gradient. */
typedef double (*Criterion)(const Matrix *pattern, const Matrix *slopes);

double criterion_quartimin(const Matrix *pattern, const Matrix *slopes);
double criterion_geomin(const Matrix *pattern, const Matrix *slopes);

/* Finds the orthogonal T for which the squares of the pattern vary most within its columns. */
MUST_CHECK Status varimax_search(const Matrix *loadings, const Matrix *transform, bool *converged,
                                 Task *task);

/* From varimax, goes on to the pattern nearest to the fourth powers of that one. */
MUST_CHECK Status promax_search(const Matrix *loadings, const Matrix *transform, bool *converged,
                                Task *task);

/* Finds the orthogonal T that best keeps each feature off all factors but the first and its home.
 * The homes are those in `groups`, a pattern with one column fewer. */
MUST_CHECK Status bifactor_target_search(const Matrix *loadings, const Matrix *groups,
                                         const Matrix *transform, bool *converged, Task *task);

/* Finds a local minimum of the criterion, and its `value` there. */
MUST_CHECK Status gradient_projection_search(const Matrix *loadings, Criterion criterion,
                                             const Matrix *transform, double *value,
                                             bool *converged, Task *task);

double criteria_column_product(const Matrix *first, const Matrix *second, size_t column);
void criteria_normalise_columns(const Matrix *transform);
