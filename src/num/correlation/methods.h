/* The ways behind correlation_matrix. Each fills a square matrix, and allows for missing values. */
#pragma once

#include "num/correlation.h"

/* Costs a Gram matrix, and a pass over a row for each missing value. */
MUST_CHECK Status correlation_pairwise_pearson(const Matrix *matrix, Arena *arena,
                                               Matrix *correlations, Task *task);

/* Ranks afresh for each pair, at rows * columns^2 in all. */
MUST_CHECK Status correlation_pairwise_spearman(const Matrix *matrix, Arena *arena,
                                                Matrix *correlations, Task *task);

/* A cell of a cross-table costs rows / 64. */
MUST_CHECK Status correlation_polychoric(const Matrix *matrix, Arena *arena, Matrix *correlations,
                                         Task *task);
