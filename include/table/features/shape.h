/* The shape of one column's distribution among some rows. */
#pragma once

#include "table/features/weights.h"
#include "table/summary.h"

/* A figure that is undefined is NaN. */
typedef struct Shape {
    double quartiles[3]; /* as quantile_select gives them */
    double skew;         /* G1 of Joanes and Gill (1998), from 3 values that vary */
    double kurtosis;     /* their G2, from 4; it is 0 for a normal distribution */
} Shape;

/* `summary` is summary_of the same column and rows. Exact, in two more passes over them. */
MUST_CHECK Status shape_of(const Column *column, RowSet rows, const Summary *summary, Shape *shape,
                           Error *error);

/* Both with weights, among rows that count. They are those of the table that frequency weights
 * stand for; sampling weights change all but the counts. The summary has no bins. */
MUST_CHECK Status shape_weighted(const Column *column, RowSet rows, const Weighting *weighting,
                                 Summary *summary, Shape *shape, Error *error);
