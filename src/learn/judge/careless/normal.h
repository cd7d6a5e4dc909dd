/* A normal model of a sample's rows, and how far any part of a row lies from it. */
#pragma once

#include "num/scaling.h"

typedef struct Normal {
    Scaling scaling;
    Matrix correlations;
    Matrix precision; /* of the z-scores, after shrinking */
    double log_determinant;
    double shrinkage;
} Normal;

/* Of the cells that a row has. */
typedef struct Distance {
    size_t cells;
    double squared;
    double log_determinant; /* of their covariances */
} Distance;

/* With pairwise correlations, and 0 for a pair that has none. */
MUST_CHECK Status normal_estimate(const Sample *sample, Arena *arena, Normal *normal, Task *task);

/* Inverts the correlations, less the share `shrinkage` of each. The precision is left empty if they
 * are not positive definite. */
MUST_CHECK Status normal_invert(Normal *normal, double shrinkage, Arena *arena, Task *task);

/* Fills one distance for each row. A row costs columns^2, and the cube of its missing cells. */
MUST_CHECK Status normal_measure(const Normal *normal, const Matrix *rows, Distance *distances,
                                 Task *task);
