#include "mixture.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK_WORK = 1 << 16, /* operations that are worth waking a thread for */
};

Mixture mixture_create(GmmShape shape, size_t components, size_t columns, Arena *arena) {
    const size_t cells = gmm_has_correlations(shape) ? columns * columns : columns;
    return (Mixture){
        .shape = shape,
        .components = components,
        .columns = columns,
        .weights = ARENA_ARRAY(arena, double, components),
        .means = matrix_create(arena, components, columns),
        .covariances = matrix_create(arena, components, cells),
        .whiteners = matrix_create(arena, components, cells),
        .log_scales = ARENA_ARRAY(arena, double, components),
        .collapsed = ARENA_ARRAY(arena, bool, components),
    };
}

double *mixture_variance_at(const Mixture *mixture, size_t component, size_t column) {
    const size_t stride = gmm_has_correlations(mixture->shape) ? mixture->columns + 1 : 1;
    return matrix_row(&mixture->covariances, component) + column * stride;
}

double mixture_variance(const Mixture *mixture, size_t component, size_t column) {
    return *mixture_variance_at(mixture, component, column);
}

size_t mixture_parameter_count(const Mixture *mixture) {
    return mixture->components * (1 + mixture->columns + mixture->covariances.columns);
}

void mixture_write(const Mixture *mixture, double *parameters) {
    const size_t bytes = mixture->components * sizeof(double);
    double *rest = mempcpy(parameters, mixture->weights, bytes);
    rest = mempcpy(rest, mixture->means.values, bytes * mixture->columns);
    memcpy(rest, mixture->covariances.values, bytes * mixture->covariances.columns);
}

void mixture_read(const Mixture *mixture, const double *parameters) {
    const size_t bytes = mixture->components * sizeof(double);
    const double *means = parameters + mixture->components;
    memcpy(mixture->weights, parameters, bytes);
    memcpy(mixture->means.values, means, bytes * mixture->columns);
    memcpy(mixture->covariances.values, means + mixture->components * mixture->columns,
           bytes * mixture->covariances.columns);
}

double mixture_covariance_along(const Mixture *mixture, size_t component, const double *first,
                                const double *second) {
    const size_t columns = mixture->columns;
    const double *covariance = matrix_row(&mixture->covariances, component);
    double sum = 0;
    for (size_t line = 0; line < columns; line++) {
        sum += first[line] * (gmm_has_correlations(mixture->shape)
                                  ? algebra_dot(covariance + line * columns, second, columns)
                                  : covariance[line] * second[line]);
    }
    return sum;
}

size_t mixture_block_of_components(const Mixture *mixture) {
    const size_t passes = gmm_has_correlations(mixture->shape) ? mixture->columns : 1;
    return size_max(1, BLOCK_WORK / (passes * mixture->covariances.columns));
}

/* These two fill the whitener. They return ln det, which is not finite if it is singular. */
static double factor_matrix(const double *covariance, size_t columns, double *whitener) {
    memcpy(whitener, covariance, columns * columns * sizeof *whitener);
    const Matrix lower = {columns, columns, whitener};
    if (!algebra_cholesky(&lower)) {
        return -(double)INFINITY;
    }
    const double log_determinant = algebra_cholesky_log_determinant(&lower);
    algebra_invert_lower(&lower);
    return log_determinant;
}

static double factor_variances(const double *variances, size_t columns, double *whitener) {
    double log_determinant = 0;
    for (size_t column = 0; column < columns; column++) {
        whitener[column] = 1 / sqrt(variances[column]);
        log_determinant += real_log(variances[column]);
    }
    return log_determinant;
}

static Status factor_components(void *context, size_t begin, size_t end, Task *task) {
    const Mixture *mixture = context;
    const size_t columns = mixture->columns;
    const double log_two_pi = real_log(2 * M_PI);
    const bool alike = gmm_ties_variances(mixture->shape) && gmm_ties_covariances(mixture->shape);
    double log_determinant = 0;
    for (size_t component = begin; component < end; component++) {
        const double *covariance = matrix_row(&mixture->covariances, component);
        double *whitener = matrix_row(&mixture->whiteners, component);
        if (alike && component > begin) {
            memcpy(whitener, matrix_row(&mixture->whiteners, begin),
                   mixture->whiteners.columns * sizeof *whitener);
        } else {
            log_determinant = gmm_has_correlations(mixture->shape)
                                  ? factor_matrix(covariance, columns, whitener)
                                  : factor_variances(covariance, columns, whitener);
        }
        mixture->log_scales[component] = real_log(mixture->weights[component]) -
                                         ((double)columns * log_two_pi + log_determinant) / 2;
    }
    return task_check(task);
}

Status mixture_factor(Mixture *mixture, bool *singular, Task *task) {
    TRY(parallel_blocks(task, mixture->components, mixture_block_of_components(mixture),
                        factor_components, mixture));
    *singular = false;
    for (size_t component = 0; component < mixture->components; component++) {
        *singular |= !isfinite(mixture->log_scales[component]);
    }
    return STATUS_OK;
}

void mixture_precision(const Mixture *mixture, size_t component, double *precision) {
    const size_t columns = mixture->columns;
    const Matrix whitener = {columns, columns, matrix_row(&mixture->whiteners, component)};
    Matrix product = whitener;
    product.values = precision;
    algebra_multiply(&whitener, ALGEBRA_TRANSPOSED, &whitener, ALGEBRA_PLAIN, &product);
}
