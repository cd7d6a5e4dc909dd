/* A matrix whose columns and rows are in an order that their values alone decide, so that a search
 * from random rows takes the same path however the table was laid out. */
#pragma once

#include "num/matrix.h"

typedef struct Arrangement {
    Matrix matrix;
    uint32_t *rows; /* for each of its own, the original's */
    uint32_t *columns;
} Arrangement;

/* Columns that hold the same values, in whatever rows, keep their order. */
MUST_CHECK Status arrangement_make(const Matrix *matrix, Arena *arena, Arrangement *arrangement,
                                   Task *task);

/* These put what was found on the arranged matrix back in the original's order, in place. */
MUST_CHECK Status arrangement_restore_labels(const Arrangement *arrangement, int32_t *labels,
                                             Error *error);
MUST_CHECK Status arrangement_restore_columns(const Arrangement *arrangement, const Matrix *points,
                                              Error *error);
