/* Ratings, counts and pixels lie on evenly spaced values, and still do when they are scaled. Such a
 * table can be multiplied in small integers, which is exact, and measured at three times the
 * rate of double precision. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

enum {
    /* From a column's lowest value to its highest. */
    LATTICE_MOST_STEPS = 2047,
    /* So many products of two such numbers still sum within 32 bits. */
    LATTICE_MOST_ROWS = 512,
};

/* Each value of a column seems to be its centre plus a whole number of its steps. The lists are
 * padded with zeros to a multiple of KERNEL_MOST_LANES * 2. */
typedef struct Lattice {
    bool exists;
    double *centres;
    double *steps; /* 0 for a constant column, as is the next */
    double *per_steps;
    double *slacks; /* by how much rounding alone can move a value off its place */
} Lattice;

/* Looks for the lattice in one pass over a matrix that has rows, and gives up within a few rows of
 * continuous data. It allows a millionth of a step, so users must still hold values to the slack.
 * Each centre is the place nearest to `near`, which lies among the column's values. */
MUST_CHECK Status lattice_find(const Matrix *matrix, const double *near, Arena *arena,
                               Lattice *lattice, Task *task);
