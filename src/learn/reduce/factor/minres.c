/* For given unique variances, the best loadings are the leading eigenvectors of the correlations
 * less those variances, and the misfit is half the sum of the other eigenvalues' squares. That is
 * minimised by damped Gauss-Newton steps, within bounds. */
#include "minres.h"

#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 2000,
};

static const double tolerance = 1e-9;
static const double acceptable = 1e-5;
static const double least_damping = 1e-8;
static const double misfit_rounding = 1e-14;

typedef struct Point {
    double *unique;
    double *gradient; /* zero where a bound holds a variance back */
    Matrix vectors;   /* features by factors */
    Matrix loadings;
    double misfit;
} Point;

static Point point_create(Arena *arena, size_t features, size_t factors) {
    return (Point){
        .unique = ARENA_ARRAY(arena, double, features),
        .gradient = ARENA_ARRAY(arena, double, features),
        .vectors = matrix_create(arena, features, factors),
        .loadings = matrix_create(arena, features, factors),
    };
}

static Status evaluate(const Matrix *correlations, Point *point, Task *task) {
    const size_t features = correlations->rows;
    const size_t factors = point->loadings.columns;
    SCRATCH(scratch);
    const Matrix reduced = matrix_copy(scratch, correlations);
    TRY(arena_check(scratch, &task->error));
    for (size_t feature = 0; feature < features; feature++) {
        matrix_row(&reduced, feature)[feature] -= point->unique[feature];
    }
    Eigen eigen;
    TRY(algebra_eigen(&reduced, factors, scratch, &eigen, task));

    point->misfit = 0;
    for (size_t axis = 0; axis < features; axis++) {
        const double value = eigen.values[axis];
        point->misfit += axis >= factors || value < 0 ? value * value / 2 : 0;
    }

    for (size_t feature = 0; feature < features; feature++) {
        double *loadings = matrix_row(&point->loadings, feature);
        for (size_t axis = 0; axis < factors; axis++) {
            const double value = eigen.values[axis];
            const double entry = value > 0 ? matrix_row(&eigen.vectors, axis)[feature] : 0;
            matrix_row(&point->vectors, feature)[axis] = entry;
            loadings[axis] = entry * sqrt(fabs(value));
        }
        const double slope = algebra_dot(loadings, loadings, factors) + point->unique[feature] - 1;
        const bool held = point->unique[feature] <= MINRES_LEAST_UNIQUE && slope > 0;
        point->gradient[feature] = held ? 0 : slope;
    }
    return task_check(task);
}

static bool is_held(const Point *point, size_t feature) {
    return point->unique[feature] <= MINRES_LEAST_UNIQUE && point->gradient[feature] == 0;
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
        const double moved = point->unique[feature] - unique[feature];
        unique[feature] = fmin(fmax(moved, MINRES_LEAST_UNIQUE), 1);
    }
}

static double steepest(const Point *point) {
    double largest = 0;
    for (size_t feature = 0; feature < point->loadings.rows; feature++) {
        largest = fmax(largest, fabs(point->gradient[feature]));
    }
    return largest;
}

Status minres_search(const Matrix *correlations, double *unique, const Matrix *loadings,
                     bool *converged, Task *task) {
    const size_t features = loadings->rows;
    SCRATCH(scratch);
    Point here = point_create(scratch, features, loadings->columns);
    Point trial = point_create(scratch, features, loadings->columns);
    const Matrix curvature = matrix_create(scratch, features, features);
    TRY(arena_check(scratch, &task->error));

    task_stage(task, "fitting factors");
    memcpy(here.unique, unique, features * sizeof *unique);
    TRY(evaluate(correlations, &here, task));

    double damping = 0.1;
    for (size_t step = 0; step < MOST_STEPS && steepest(&here) > tolerance; step++) {
        step_from(&here, damping, &curvature, trial.unique);
        TRY(evaluate(correlations, &trial, task));
        if (trial.misfit > here.misfit * (1 + misfit_rounding) + misfit_rounding) {
            damping *= 10;
            continue;
        }

        const Point left = here;
        here = trial;
        trial = left;
        damping = fmax(damping / 4, least_damping);
    }

    memcpy(unique, here.unique, features * sizeof *unique);
    memcpy(loadings->values, here.loadings.values, features * loadings->columns * sizeof(double));
    *converged = steepest(&here) <= acceptable;
    return STATUS_OK;
}
