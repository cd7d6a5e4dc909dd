/* Neighbours for rows with missing cells. Over shared cells a row with few is near to many by
 * chance: such rows make false dense spots, and hide a row that is extreme in what they lack. So a
 * row's neighbours are sought among the rows that have at least as many values as it has.
 *
 * A row with `enough` values counts as full, and can be a neighbour of any. */
#pragma once

#include "num/neighbours.h"

typedef struct Fullness {
    size_t enough;
    size_t full;      /* how many rows have that many */
    uint32_t *order;  /* the full rows, and then the others by falling numbers of values */
    uint32_t *values; /* in that order, and no more than `enough` */
} Fullness;

/* A few scattered missing cells do little harm. They are more than that if a column lacks over 5%
 * and over 20 of its values, or a row has under half as many as the fullest. */
MUST_CHECK Status fuller_rows_are_needed(const Matrix *matrix, Metric metric, bool *needed,
                                         Error *error);

/* The full rows include the 2 k fullest. A handful would be judged more harshly than the rest, so
 * they include the fullest tenth too, if those have three quarters as many values. */
MUST_CHECK Status fuller_rows_rank(const Matrix *matrix, Metric metric, size_t k, Arena *arena,
                                   Fullness *fullness, Error *error);

/* As neighbours_query, and as neighbours_find if `queries` is NULL. Of equally near rows the fuller
 * comes first. Exact, and quadratic in the rows. */
MUST_CHECK Status fuller_rows_search(const Matrix *matrix, const Fullness *fullness,
                                     const Matrix *queries, Metric metric, size_t k, Arena *arena,
                                     Neighbours *neighbours, Task *task);
