/* Putting the features of a sample on a common scale. */
#pragma once

#include "base/task.h"
#include "num/sample.h"

typedef enum ScaleKind {
    SCALE_AUTO, /* fitted as SCALE_NONE if the rows have unit length, and otherwise as SCALE_Z */
    SCALE_Z,    /* by the mean, and the SD with divisor n */
    SCALE_CENTER,
    SCALE_MINMAX,
    SCALE_ROBUST, /* by the median and the interquartile range */
    SCALE_UNIT,   /* each row by its Euclidean length; a row of zeros stays */
    SCALE_NONE,
    /* So that Manhattan distance is Gower's (1971): a number is divided by its range and an
     * indicator by 2, whence rows differ by at most 1 on any feature; then all by the number of
     * features. With missing cells that number differs from pair to pair, so numbers are instead
     * moved to run from 1 to 2, by which METRIC_GOWER counts them. */
    SCALE_GOWER,
} ScaleKind;

/* A scaled value is (value - offset) / divisor. A column without spread has the divisor 1.
 * SCALE_UNIT has offsets of 0 and divisors of 1, and cannot be reversed. */
typedef struct Scaling {
    ScaleKind kind;
    size_t columns;
    const double *offsets;
    const double *divisors;
    const SampleColumn *kinds; /* the sample's, if any is nominal; otherwise NULL */
} Scaling;

/* Whether values from `low` to `high` differ by more than the rounding of the arithmetic that made
 * them. Whole numbers are exact, so small steps on a large offset count. False for NaN. */
bool scaling_has_spread(double low, double high);

/* Whether a row with this sum of squares has length 1, as nearly as a file's digits keep it. */
bool scaling_is_unit_length(double squares);

/* Passes over missing cells, and counts each row by its weight. Distances stay as they are, and so
 * do nominal features but for SCALE_GOWER. */
MUST_CHECK Status scaling_fit(const Sample *sample, ScaleKind kind, Arena *arena, Scaling *scaling,
                              Task *task);

/* `scaled` has the shape of `matrix`, and may be the same matrix. */
MUST_CHECK Status scaling_apply(const Scaling *scaling, const Matrix *matrix, const Matrix *scaled,
                                Task *task);
