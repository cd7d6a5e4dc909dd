/* Nearest-neighbour hot-deck imputation. Unlike means, or regression, it keeps the columns'
 * variances as well as their correlations. */
#pragma once

#include "num/neighbours.h"

/* A copy of `matrix` in which a missing cell has the value of the row's nearest neighbour that has
 * one; or else of the rows that have one, in turn. Linear in the cells. */
MUST_CHECK Status hot_deck_fill(const Matrix *matrix, const Neighbours *neighbours, Arena *arena,
                                Matrix *filled, Error *error);
