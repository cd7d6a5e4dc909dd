/* Correlations between lists of numbers, and between the columns of a matrix. */
#pragma once

#include "base/task.h"
#include "num/sample.h"

typedef enum CorrelationMethod {
    CORRELATION_PEARSON,
    CORRELATION_SPEARMAN,
    CORRELATION_POLYCHORIC, /* for ordered categories, taken as cuts through normal variables */
} CorrelationMethod;

/* The most different values that a column may have for polychoric correlations. */
enum {
    CORRELATION_MOST_CATEGORIES = 12,
};

/* NaN when there are under two pairs or either list is constant. */
double correlation_pearson(const double *first, const double *second, size_t count);

/* Ranks from 1, with ties given their mean. NaN stays NaN. `ranks` may be `values`. */
MUST_CHECK Status correlation_ranks(const double *values, size_t count, double *ranks,
                                    Error *error);

/* Turns covariances or a centred Gram matrix into correlations, in place. The row and the column of
 * a constant become NaN. */
void correlation_from_covariance(const Matrix *covariance);

/* The correlations between columns. Where the matrix holds NaN, each pair uses the rows that have
 * both values. A correlation that is undefined is NaN. */
MUST_CHECK Status correlation_matrix(const Matrix *matrix, CorrelationMethod method, Arena *arena,
                                     Matrix *correlations, Task *task);

/* The same with the sample's weights. See num/covariance.h for what analyses start from. */
MUST_CHECK Status correlation_pairwise(const Sample *sample, CorrelationMethod method, Arena *arena,
                                       Matrix *correlations, Task *task);

/* For each pair of different columns, its number of rows times the sampling variance of Fisher's z
 * of its polychoric correlation; NaN for one that is undefined or perfect. */
MUST_CHECK Status correlation_polychoric_variances(const Sample *sample, Arena *arena,
                                                   Matrix *variances, Task *task);

/* The first column with too many categories for polychoric correlations, or the column count. */
MUST_CHECK Status correlation_first_continuous(const Matrix *matrix, size_t *column, Task *task);
