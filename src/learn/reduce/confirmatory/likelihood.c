#include "likelihood.h"

#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 1000,
};

/* For the steepest slope. The discrepancy's own rounding stops the search near the first. */
static const double tolerance = 1e-7;
static const double acceptable = 1e-5;

static const double first_damping = 1e-2;
static const double least_damping = 1e-10;
static const double most_damping = 1e8;
static const double discrepancy_rounding = 1e-13;

Estimate estimate_create(Arena *arena, size_t items, size_t factors) {
    return (Estimate){
        .loadings = matrix_create(arena, items, factors),
        .correlations = matrix_create(arena, factors, factors),
        .unique = ARENA_ARRAY(arena, double, items),
        .basis = matrix_create(arena, items, items + 2 * factors),
        .fitted = matrix_create(arena, items, items),
        .inverse = matrix_create(arena, items, items),
    };
}

static Status evaluate(const Likelihood *likelihood, Estimate *estimate, Task *task) {
    const size_t items = estimate->loadings.rows;
    const size_t factors = estimate->loadings.columns;
    SCRATCH(scratch);
    const Matrix structure = matrix_create(scratch, items, factors);
    const Matrix lower = matrix_create(scratch, items, items);
    TRY(arena_check(scratch, &task->error));

    algebra_multiply(&estimate->loadings, ALGEBRA_PLAIN, &estimate->correlations, ALGEBRA_PLAIN,
                     &structure);
    algebra_multiply(&structure, ALGEBRA_PLAIN, &estimate->loadings, ALGEBRA_TRANSPOSED,
                     &estimate->fitted);
    for (size_t item = 0; item < items; item++) {
        double *basis = matrix_row(&estimate->basis, item);
        basis[item] = 1;
        memcpy(basis + items, matrix_row(&structure, item), factors * sizeof *basis);
        memcpy(basis + items + factors, matrix_row(&estimate->loadings, item),
               factors * sizeof *basis);
        matrix_row(&estimate->fitted, item)[item] += estimate->unique[item];
    }

    estimate->discrepancy = INFINITY;
    memcpy(lower.values, estimate->fitted.values, items * items * sizeof(double));
    if (algebra_cholesky(&lower)) {
        const double log_determinant = algebra_cholesky_log_determinant(&lower);
        algebra_invert_lower(&lower);
        algebra_multiply(&lower, ALGEBRA_TRANSPOSED, &lower, ALGEBRA_PLAIN, &estimate->inverse);
        estimate->discrepancy =
            log_determinant - likelihood->log_determinant - (double)items +
            algebra_dot(estimate->inverse.values, likelihood->observed->values, items * items);
    }
    return task_check(task);
}

static Status differentiate(const Likelihood *likelihood, Task *task) {
    const Estimate *estimate = &likelihood->estimate;
    const Matrix *basis = &estimate->basis;
    SCRATCH(scratch);
    const Matrix weighted = matrix_create(scratch, basis->rows, basis->columns);
    const Matrix image = matrix_create(scratch, basis->rows, basis->columns);
    const Matrix excess = matrix_copy(scratch, &estimate->fitted);
    TRY(arena_check(scratch, &task->error));

    algebra_add_multiple(excess.values, -1, likelihood->observed->values,
                         excess.rows * excess.rows);
    algebra_multiply(&estimate->inverse, ALGEBRA_PLAIN, basis, ALGEBRA_PLAIN, &weighted);
    algebra_multiply(basis, ALGEBRA_TRANSPOSED, &weighted, ALGEBRA_PLAIN, &likelihood->products);
    TRY(task_check(task));
    algebra_multiply(&excess, ALGEBRA_PLAIN, &weighted, ALGEBRA_PLAIN, &image);
    algebra_multiply(&weighted, ALGEBRA_TRANSPOSED, &image, ALGEBRA_PLAIN, &likelihood->slopes);
    return task_check(task);
}

Status likelihood_refresh(Likelihood *likelihood, Task *task) {
    TRY(evaluate(likelihood, &likelihood->estimate, task));
    return differentiate(likelihood, task);
}

double likelihood_slope(const Likelihood *likelihood, Parameter parameter) {
    return 2 * matrix_row(&likelihood->slopes, parameter.a)[parameter.b];
}

double likelihood_curvature(const Likelihood *likelihood, Parameter first, Parameter second) {
    const double *of_a = matrix_row(&likelihood->products, first.a);
    const double *of_b = matrix_row(&likelihood->products, first.b);
    return 2 * (of_a[second.a] * of_b[second.b] + of_a[second.b] * of_b[second.a]);
}

bool likelihood_factorise(const Likelihood *likelihood, double damping, const Matrix *lower) {
    for (size_t row = 0; row < likelihood->count; row++) {
        double *values = matrix_row(lower, row);
        for (size_t column = 0; column <= row; column++) {
            values[column] = likelihood_curvature(likelihood, likelihood->parameters[row],
                                                  likelihood->parameters[column]);
        }
        values[row] += damping;
    }
    return algebra_cholesky(lower);
}

static void step_down(const Likelihood *likelihood, const double *step, const Estimate *trial) {
    const Estimate *here = &likelihood->estimate;
    const size_t items = here->loadings.rows;
    const size_t factors = here->loadings.columns;
    memcpy(trial->loadings.values, here->loadings.values, items * factors * sizeof(double));
    memcpy(trial->correlations.values, here->correlations.values,
           factors * factors * sizeof(double));
    memcpy(trial->unique, here->unique, items * sizeof(double));

    for (size_t index = 0; index < likelihood->count; index++) {
        const Parameter parameter = likelihood->parameters[index];
        if (parameter.b < items) {
            trial->unique[parameter.a] -= 2 * step[index];
        } else if (parameter.a < items) {
            matrix_row(&trial->loadings, parameter.a)[parameter.b - items] -= step[index];
        } else {
            const size_t first = parameter.a - items - factors;
            const size_t second = parameter.b - items - factors;
            matrix_row(&trial->correlations, first)[second] -= step[index];
            matrix_row(&trial->correlations, second)[first] -= step[index];
        }
    }
}

/* Fills `gradient`, and gives its largest value in size. */
static double find_gradient(const Likelihood *likelihood, double *gradient) {
    double steepest = 0;
    for (size_t index = 0; index < likelihood->count; index++) {
        gradient[index] = likelihood_slope(likelihood, likelihood->parameters[index]);
        steepest = fmax(steepest, fabs(gradient[index]));
    }
    return steepest;
}

/* Levenberg's damping keeps the steps short where the curvature says little, as it does far from
 * the optimum and in a model that is not identified. */
Status likelihood_maximise(Likelihood *likelihood, Arena *arena, bool *converged, Task *task) {
    Estimate *here = &likelihood->estimate;
    const size_t width = here->basis.columns;
    SCRATCH(scratch);
    const Matrix lower = matrix_create(scratch, likelihood->count, likelihood->count);
    const Matrix step = matrix_create(scratch, 1, likelihood->count);
    Estimate trial = estimate_create(arena, here->loadings.rows, here->loadings.columns);
    likelihood->products = matrix_create(arena, width, width);
    likelihood->slopes = matrix_create(arena, width, width);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    TRY(likelihood_refresh(likelihood, task));

    double damping = first_damping;
    for (size_t steps = 0; steps < MOST_STEPS && damping < most_damping &&
                           find_gradient(likelihood, step.values) > tolerance;
         steps++) {
        trial.discrepancy = INFINITY;
        if (likelihood_factorise(likelihood, damping, &lower)) {
            TRY(task_check(task));
            algebra_cholesky_solve(&lower, &step);
            step_down(likelihood, step.values, &trial);
            TRY(evaluate(likelihood, &trial, task));
        }
        if (!(trial.discrepancy <= here->discrepancy + discrepancy_rounding)) {
            damping *= 10;
            continue;
        }

        const Estimate left = *here;
        *here = trial;
        trial = left;
        damping = fmax(damping / 4, least_damping);
        TRY(differentiate(likelihood, task));
    }
    *converged = find_gradient(likelihood, step.values) <= acceptable;
    return STATUS_OK;
}
