/* For given unique variances, the best loadings are leading eigenvectors: for least squares those
 * of the correlations less the variances, and for the likelihood those of the correlations divided
 * by the variances' roots. The other eigenvalues give the misfit, which is minimised by damped
 * Gauss-Newton steps, within bounds. */
#include "learn/reduce/extraction.h"

#include "base/elementary.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 2000,
};

static const double tolerance = 1e-9;
static const double acceptable = 1e-5;
static const double least_damping = 1e-8;
static const double most_damping = 1e12;
static const double misfit_rounding = 1e-14;

/* psych's limit for the change in the communalities' sum, and SPSS's for that in each. */
static const double axes_tolerance = 1e-3;

typedef struct Point {
    bool by_likelihood;
    double *unique;
    double *units;    /* in which the gradient measures each variance */
    double *gradient; /* zero where a bound holds a variance back */
    Matrix vectors;   /* features by factors */
    Matrix loadings;
    double misfit;
} Point;

static Point point_create(Arena *arena, ExtractionMethod method, size_t features, size_t factors) {
    return (Point){
        .by_likelihood = method == EXTRACTION_ML,
        .units = ARENA_ARRAY(arena, double, features),
        .unique = ARENA_ARRAY(arena, double, features),
        .gradient = ARENA_ARRAY(arena, double, features),
        .vectors = matrix_create(arena, features, factors),
        .loadings = matrix_create(arena, features, factors),
    };
}

/* Gives the matrix the eigenvalues that the factors could account for. */
static void reduce(const Point *point, const Matrix *reduced) {
    for (size_t row = 0; row < reduced->rows; row++) {
        double *values = matrix_row(reduced, row);
        point->units[row] = point->by_likelihood ? point->unique[row] : 1;
        values[row] -= point->unique[row];
        for (size_t column = 0; point->by_likelihood && column < reduced->columns; column++) {
            values[column] /= sqrt(point->unique[row] * point->unique[column]);
        }
    }
}

static Status evaluate(const Matrix *correlations, Point *point, Task *task) {
    const size_t features = correlations->rows;
    const size_t factors = point->loadings.columns;
    SCRATCH(scratch);
    const Matrix reduced = matrix_copy(scratch, correlations);
    TRY(arena_check(scratch, &task->error));
    reduce(point, &reduced);
    Eigen eigen;
    TRY(algebra_eigen(&reduced, factors, scratch, &eigen, task));

    point->misfit = 0;
    for (size_t axis = 0; axis < features; axis++) {
        const double value = eigen.values[axis];
        if (axis >= factors || value < 0) {
            point->misfit += point->by_likelihood ? value - real_log1p(value) : value * value / 2;
        }
    }

    for (size_t feature = 0; feature < features; feature++) {
        double *loadings = matrix_row(&point->loadings, feature);
        for (size_t axis = 0; axis < factors; axis++) {
            const double value = eigen.values[axis];
            const double entry = value > 0 ? matrix_row(&eigen.vectors, axis)[feature] : 0;
            matrix_row(&point->vectors, feature)[axis] = entry;
            loadings[axis] = entry * sqrt(fabs(value) * point->units[feature]);
        }
        const double slope = algebra_dot(loadings, loadings, factors) + point->unique[feature] - 1;
        const bool held = point->unique[feature] <= EXTRACTION_LEAST_UNIQUE && slope > 0;
        point->gradient[feature] = held ? 0 : slope / point->units[feature];
    }
    return task_check(task);
}

static bool is_held(const Point *point, size_t feature) {
    return point->unique[feature] <= EXTRACTION_LEAST_UNIQUE && point->gradient[feature] == 0;
}

/* The curvature is near the element-wise square of I - V V', for the leading eigenvectors V. */
static void step_from(const Point *point, double damping, const Matrix *curvature, double *unique) {
    const size_t features = curvature->rows;
    algebra_multiply(&point->vectors, ALGEBRA_PLAIN, &point->vectors, ALGEBRA_TRANSPOSED,
                     curvature);
    for (size_t row = 0; row < features; row++) {
        double *values = matrix_row(curvature, row);
        for (size_t column = 0; column < row; column++) {
            const bool held = is_held(point, row) || is_held(point, column);
            values[column] = held ? 0 : values[column] * values[column];
        }
        values[row] = (1 - values[row]) * (1 - values[row]) + damping;
    }

    memcpy(unique, point->gradient, features * sizeof *unique);
    if (algebra_cholesky(curvature)) {
        algebra_cholesky_solve(curvature, &(Matrix){1, features, unique});
    }
    for (size_t feature = 0; feature < features; feature++) {
        const double moved = point->unique[feature] - unique[feature] * point->units[feature];
        unique[feature] = fmin(fmax(moved, EXTRACTION_LEAST_UNIQUE), 1);
    }
}

static double steepest(const Point *point) {
    double largest = 0;
    for (size_t feature = 0; feature < point->loadings.rows; feature++) {
        largest = fmax(largest, fabs(point->gradient[feature]));
    }
    return largest;
}

static Status descend(const Matrix *correlations, Point *here, Point trial, bool *converged,
                      Task *task) {
    SCRATCH(scratch);
    const Matrix curvature = matrix_create(scratch, correlations->rows, correlations->rows);
    TRY(arena_check(scratch, &task->error));
    TRY(evaluate(correlations, here, task));

    double damping = 0.1;
    for (size_t step = 0; step < MOST_STEPS && steepest(here) > tolerance && damping < most_damping;
         step++) {
        step_from(here, damping, &curvature, trial.unique);
        TRY(evaluate(correlations, &trial, task));
        if (!(trial.misfit <= here->misfit * (1 + misfit_rounding) + misfit_rounding)) {
            damping *= 10;
            continue;
        }

        const Point left = *here;
        *here = trial;
        trial = left;
        damping = fmax(damping / 4, least_damping);
    }
    *converged = steepest(here) <= acceptable;
    return STATUS_OK;
}

/* Each unique variance becomes what the last loadings left of its feature. */
static Status iterate_axes(const Matrix *correlations, Point *here, bool *converged, Task *task) {
    *converged = false;
    for (size_t step = 0; step < MOST_STEPS && !*converged; step++) {
        TRY(evaluate(correlations, here, task));
        double change = 0;
        for (size_t feature = 0; feature < correlations->rows; feature++) {
            const double moved = here->unique[feature] - here->gradient[feature];
            here->unique[feature] = fmax(moved, EXTRACTION_LEAST_UNIQUE);
            change += here->gradient[feature];
        }
        *converged = fmax(fabs(change), steepest(here)) <= axes_tolerance;
    }
    return STATUS_OK;
}

Status extraction_search(const Matrix *correlations, ExtractionMethod method, double *unique,
                         const Matrix *loadings, bool *converged, Task *task) {
    const size_t features = loadings->rows;
    SCRATCH(scratch);
    Point here = point_create(scratch, method, features, loadings->columns);
    const Point trial = point_create(scratch, method, features, loadings->columns);
    TRY(arena_check(scratch, &task->error));

    task_stage(task, "fitting factors");
    memcpy(here.unique, unique, features * sizeof *unique);
    TRY(method == EXTRACTION_PAF ? iterate_axes(correlations, &here, converged, task)
                                 : descend(correlations, &here, trial, converged, task));
    memcpy(unique, here.unique, features * sizeof *unique);
    memcpy(loadings->values, here.loadings.values, features * loadings->columns * sizeof(double));
    return STATUS_OK;
}
