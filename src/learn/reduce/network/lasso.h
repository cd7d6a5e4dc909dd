/* The graphical lasso, followed down a path of penalties. */
#pragma once

#include "base/task.h"
#include "lasso_kernel.h"
#include "num/matrix.h"

/* An answer at one penalty. Rows are padded for the kernels. */
typedef struct LassoEstimate {
    double penalty;
    Matrix covariances;
    Matrix coefficients; /* each feature's regression on the others */
} LassoEstimate;

typedef struct LassoSolver {
    const LassoKernels *kernels;
    size_t count;
    Matrix targets; /* the correlations, padded */
    LassoEstimate present;
    LassoEstimate previous;
    size_t solved; /* penalties so far */
    bool converged;

    float *rough_covariances;
    double *fitted;
    float *moved;
    uint32_t *chosen;
    uint32_t *orders;
    size_t rounds;
    Matrix square; /* without padding, to work in */
} LassoSolver;

/* What a solver takes for each pair of features. */
enum {
    LASSO_BYTES_PER_CELL = 6 * sizeof(double) + sizeof(float),
};

/* Starts from the empty network, which is the answer for the penalty 1. */
MUST_CHECK Status lasso_begin(const Matrix *correlations, Arena *arena, LassoSolver *solver,
                              Error *error);

/* Goes on to a lower penalty, and sweeps until no covariance changes by `tolerance`. A sweep costs
 * features * edges. */
MUST_CHECK Status lasso_solve(LassoSolver *solver, double penalty, double tolerance, Task *task);

/* Leaves the inverse of the estimate in the solver's square, and returns its number of edges. */
size_t lasso_precision(const LassoSolver *solver);
