/* The searches behind rotation_fit. Each improves `transform`, a square matrix T, where it stands.
 * The rotated pattern is loadings * inverse(T'), and T has columns of length 1. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

/* How far a pattern is from simple. */
typedef struct Criterion {
    /* Also fills `slopes` with the gradient with respect to the pattern. */
    double (*measure)(const Matrix *pattern, const Matrix *slopes);
    bool orthogonal;
} Criterion;

extern const Criterion criterion_quartimin;
extern const Criterion criterion_geomin;
extern const Criterion criterion_bifactor; /* leaves the first column free to be general */

/* Finds the orthogonal T for which the squares of the pattern vary most within its columns. */
MUST_CHECK Status varimax_search(const Matrix *loadings, const Matrix *transform, bool *converged,
                                 Task *task);

/* From varimax, goes on to the pattern nearest to the fourth powers of that one. */
MUST_CHECK Status promax_search(const Matrix *loadings, const Matrix *transform, bool *converged,
                                Task *task);

/* Finds a local minimum of the criterion, and its `value` there. */
MUST_CHECK Status gradient_projection_search(const Matrix *loadings, const Criterion *criterion,
                                             const Matrix *transform, double *value,
                                             bool *converged, Task *task);

double criteria_column_product(const Matrix *first, const Matrix *second, size_t column);
void criteria_normalise_columns(const Matrix *transform);
