/* Putting the columns of a matrix on a common scale. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

typedef enum ScaleKind {
    SCALE_AUTO, /* fitted as SCALE_NONE if the rows have unit length, and otherwise as SCALE_Z */
    SCALE_Z,    /* by the mean, and the SD with divisor n */
    SCALE_CENTER,
    SCALE_MINMAX,
    SCALE_ROBUST, /* by the median and the interquartile range */
    SCALE_UNIT,   /* each row by its Euclidean length; a row of zeros stays */
    SCALE_NONE,
    SCALE_GOWER, /* set from outside, by what each column stands for; fitting it changes nothing */
} ScaleKind;

/* A scaled value is (value - offset) / divisor. A column without spread has the divisor 1.
 * SCALE_UNIT has offsets of 0 and divisors of 1, and cannot be reversed. */
typedef struct Scaling {
    ScaleKind kind;
    size_t columns;
    const double *offsets;
    const double *divisors;
} Scaling;

/* Whether values from `low` to `high` differ by more than the rounding of the arithmetic that made
 * them. Whole numbers are exact, so small steps on a large offset count. False for NaN. */
bool scaling_has_spread(double low, double high);

/* Whether a row with this sum of squares has length 1, as nearly as a file's digits keep it. */
bool scaling_is_unit_length(double squares);

MUST_CHECK Status scaling_fit(const Matrix *matrix, ScaleKind kind, Arena *arena, Scaling *scaling,
                              Task *task);

/* `scaled` has the shape of `matrix`, and may be the same matrix. */
MUST_CHECK Status scaling_apply(const Scaling *scaling, const Matrix *matrix, const Matrix *scaled,
                                Task *task);
