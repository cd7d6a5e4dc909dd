/* The gradient of the likelihood is that of the expected complete data (Fisher, 1925), so it
 * follows from the moments of one expectation step. */
#include "gmm_likelihood.h"

#include "base/macros.h"
#include "mixture.h"
#include "num/algebra.h"

#include <math.h>

static Status read_rows(UNUSED const void *model, const Sample *sample, Arena *arena, void **rows,
                        Task *task) {
    *rows = ARENA_NEW(arena, MixtureRows);
    TRY(arena_check(arena, &task->error));
    return mixture_rows_create(sample, arena, *rows, task);
}

static void find_upright_slopes(const MixturePass *pass, const Mixture *mixture, size_t component,
                                const Mixture *slopes) {
    const Moments moments = mixture_moments(pass, mixture);
    for (size_t column = 0; column < mixture->columns; column++) {
        const size_t place = component * pass->stride + column;
        const double variance = mixture_variance(mixture, component, column);
        matrix_row(&slopes->means, component)[column] = moments.firsts[place] / variance;
        matrix_row(&slopes->covariances, component)[column] =
            (moments.seconds[place] / variance - moments.weights[component]) / variance / 2;
    }
}

/* P firsts, and P (seconds - weight * covariance) P / 2, for the precision P. */
static Status find_correlated_slopes(const MixturePass *pass, const Mixture *mixture,
                                     size_t component, const Mixture *slopes, Task *task) {
    const size_t columns = mixture->columns;
    const Moments moments = mixture_moments(pass, mixture);
    const double *seconds = moments.seconds + component * pass->stride * pass->stride;
    const double *covariance = matrix_row(&mixture->covariances, component);
    const Matrix excess = {columns, columns, matrix_row(&slopes->covariances, component)};
    SCRATCH(scratch);
    const Matrix precision = matrix_create(scratch, columns, columns);
    const Matrix half = matrix_create(scratch, columns, columns);
    TRY(arena_check(scratch, &task->error));

    for (size_t line = 0; line < columns; line++) {
        for (size_t column = 0; column <= line; column++) {
            matrix_row(&excess, line)[column] = matrix_row(&excess, column)[line] =
                (seconds[line * pass->stride + column] -
                 moments.weights[component] * covariance[line * columns + column]) /
                2;
        }
    }
    mixture_precision(mixture, component, precision.values);
    algebra_apply(&precision, moments.firsts + component * pass->stride,
                  matrix_row(&slopes->means, component));
    algebra_multiply(&precision, ALGEBRA_PLAIN, &excess, ALGEBRA_PLAIN, &half);
    algebra_multiply(&half, ALGEBRA_PLAIN, &precision, ALGEBRA_PLAIN, &excess);
    return task_check(task);
}

static Status find_gradient(const void *model, const void *rows, const double *at, double *gradient,
                            Task *task) {
    const Mixture *fitted = model;
    SCRATCH(scratch);
    Mixture mixture = mixture_create(fitted->shape, fitted->components, fitted->columns, scratch);
    const Mixture slopes =
        mixture_create(fitted->shape, fitted->components, fitted->columns, scratch);
    TRY(arena_check(scratch, &task->error));

    bool singular;
    mixture_read(&mixture, at);
    TRY(mixture_factor(&mixture, &singular, task));
    if (singular) {
        gradient[mixture.components] = (double)NAN;
        return STATUS_OK;
    }

    MixturePass pass;
    double log_likelihood;
    TRY(mixture_pass_create(&mixture, rows, scratch, &pass, task));
    TRY(mixture_expect(&pass, &mixture, &log_likelihood, task));
    for (size_t component = 0; component < mixture.components; component++) {
        slopes.weights[component] =
            mixture_moments(&pass, &mixture).weights[component] / mixture.weights[component];
        if (gmm_has_correlations(mixture.shape)) {
            TRY(find_correlated_slopes(&pass, &mixture, component, &slopes, task));
        } else {
            find_upright_slopes(&pass, &mixture, component, &slopes);
        }
    }
    mixture_write(&slopes, gradient);
    return STATUS_OK;
}

/* The SD of a column, given those before it. */
static double spread_of(const Mixture *mixture, size_t component, size_t column) {
    const size_t stride = gmm_has_correlations(mixture->shape) ? mixture->columns + 1 : 1;
    return 1 / matrix_row(&mixture->whiteners, component)[column * stride];
}

/* A cell that is tied to an earlier one, or mirrors it, follows its parameter. */
static void free_covariances(const Mixture *mixture, size_t component, Likelihood *likelihood) {
    const size_t columns = mixture->columns;
    const size_t cells = mixture->covariances.columns;
    const size_t first_of_all = mixture->components * (1 + columns);
    const size_t first = first_of_all + component * cells;
    const GmmShape shape = mixture->shape;
    uint32_t *follows = likelihood->follows;
    for (size_t cell = 0; columns > 0 && cell < cells; cell++) {
        const size_t column = cell % columns;
        const size_t line = gmm_has_correlations(shape) ? cell / columns : column;
        const bool tied = line == column ? gmm_ties_variances(shape) : gmm_ties_covariances(shape);
        likelihood->scales[first + cell] =
            spread_of(mixture, component, line) * spread_of(mixture, component, column);
        if (tied && component > 0) {
            follows[first + cell] = follows[first_of_all + cell];
        } else if (column < line) {
            follows[first + cell] = follows[first + column * columns + line];
        } else if (shape == GMM_SPHERICAL && column > 0) {
            follows[first + cell] = follows[first];
        } else {
            likelihood_free_cell(likelihood, first + cell);
        }
    }
}

Status gmm_describe(const LatentFit *fit, Arena *arena, Likelihood *likelihood, Task *task) {
    const Mixture *mixture = fit->model.parameters;
    const size_t columns = mixture->columns;
    TRY(likelihood_begin(fit, columns, mixture_parameter_count(mixture), arena, likelihood,
                         &task->error));
    mixture_write(mixture, likelihood->estimates);
    likelihood->read = read_rows;
    likelihood->gradient = find_gradient;

    for (size_t component = 0; component < mixture->components; component++) {
        for (size_t column = 0; column < columns; column++) {
            const size_t cell = mixture->components + component * columns + column;
            likelihood->scales[cell] = spread_of(mixture, component, column);
            likelihood_free_cell(likelihood, cell);
        }
        free_covariances(mixture, component, likelihood);
    }
    return STATUS_OK;
}
