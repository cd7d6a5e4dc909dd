#include "learn/reduce/confirmatory.h"

#include "inference.h"
#include "learn/reduce/extraction.h"
#include "learn/reduce/simple_structure.h"
#include "num/algebra.h"
#include "num/correlation.h"

#include <math.h>

/* The search starts well inside what is possible. */
static const double least_first_unique = 0.1;
static const double least_first_loading = 0.1;
static const double first_shrinkage = 0.9;

Structure confirmatory_simplify(const Matrix *loadings, bool is_bifactor, Arena *arena) {
    const Matrix keys = matrix_create(arena, loadings->rows, loadings->columns);
    for (size_t item = 0; keys.values != NULL && item < keys.rows; item++) {
        const double *values = matrix_row(loadings, item);
        const size_t home = simple_structure_home(loadings, item, is_bifactor);
        matrix_row(&keys, item)[home] = copysign(1, values[home]);
        if (is_bifactor) {
            matrix_row(&keys, item)[0] = copysign(1, values[0]);
        }
    }
    return (Structure){keys, is_bifactor};
}

static size_t count_keys(const double *keys, size_t count, size_t stride) {
    size_t found = 0;
    for (size_t index = 0; index < count; index++) {
        found += keys[index * stride] != 0;
    }
    return found;
}

/* Such an item is its factor. */
static bool is_alone(const Matrix *keys, size_t item) {
    const size_t home = simple_structure_home(keys, item, false);
    return count_keys(matrix_row(keys, item), keys->columns, 1) == 1 &&
           count_keys(keys->values + home, keys->rows, keys->columns) == 1;
}

static void list_parameters(const Structure *structure, Arena *arena, Likelihood *likelihood) {
    const Matrix *keys = &structure->keys;
    Parameter *parameters = NULL;
    size_t count = 0;
    for (size_t item = 0; item < keys->rows; item++) {
        if (!is_alone(keys, item)) {
            ARENA_APPEND(arena, parameters, count, parameter_of_pair(item, item));
        }
        for (size_t factor = 0; factor < keys->columns; factor++) {
            if (matrix_row(keys, item)[factor] != 0) {
                ARENA_APPEND(arena, parameters, count, parameter_of_loading(keys, item, factor));
            }
        }
    }
    for (size_t factor = 0; !structure->is_bifactor && factor < keys->columns; factor++) {
        for (size_t other = 0; other < factor; other++) {
            ARENA_APPEND(arena, parameters, count, parameter_of_factors(keys, factor, other));
        }
    }
    likelihood->parameters = parameters;
    likelihood->count = count;
}

/* As if the factor's items were the only ones, and shared equally among the factors of each. */
static Status start_factor(const Matrix *observed, const Matrix *keys, size_t factor,
                           const Matrix *loadings, Error *error) {
    SCRATCH(scratch);
    size_t *items = NULL;
    size_t count = 0;
    for (size_t item = 0; item < keys->rows; item++) {
        if (matrix_row(keys, item)[factor] != 0) {
            ARENA_APPEND(scratch, items, count, item);
        }
    }
    const Matrix own = matrix_create(scratch, count, count);
    double *values = ARENA_ARRAY(scratch, double, count);
    TRY(arena_check(scratch, error));

    for (size_t cell = 0; cell < count * count; cell++) {
        own.values[cell] = matrix_row(observed, items[cell / count])[items[cell % count]];
    }
    if (count > 2) {
        extraction_single_factor(&own, values);
    }
    for (size_t index = 0; index < count; index++) {
        const double alone = count > 2
                                 ? values[index]
                                 : copysign(sqrt(fabs(own.values[count - 1])), own.values[index]);
        const size_t shared = count_keys(matrix_row(keys, items[index]), keys->columns, 1);
        matrix_row(loadings, items[index])[factor] =
            copysign(fmax(fabs(alone), least_first_loading), alone) / sqrt((double)shared);
    }
    return STATUS_OK;
}

/* The factors start out correlated as the sums of their items are. */
static Status start(const Matrix *observed, const Structure *structure, const Estimate *estimate,
                    Error *error) {
    const Matrix *loadings = &estimate->loadings;
    const Matrix *correlations = &estimate->correlations;
    SCRATCH(scratch);
    const Matrix covariances = matrix_create(scratch, loadings->rows, loadings->columns);
    TRY(arena_check(scratch, error));
    for (size_t factor = 0; factor < loadings->columns; factor++) {
        TRY(start_factor(observed, &structure->keys, factor, loadings, error));
    }

    algebra_multiply(observed, ALGEBRA_PLAIN, loadings, ALGEBRA_PLAIN, &covariances);
    algebra_multiply(loadings, ALGEBRA_TRANSPOSED, &covariances, ALGEBRA_PLAIN, correlations);
    correlation_from_covariance(correlations);
    for (size_t cell = 0; cell < correlations->rows * correlations->rows; cell++) {
        if (cell / correlations->rows != cell % correlations->rows) {
            correlations->values[cell] *= structure->is_bifactor ? 0 : first_shrinkage;
        }
    }

    for (size_t item = 0; item < loadings->rows; item++) {
        const double *values = matrix_row(loadings, item);
        const double left = 1 - algebra_dot(values, values, loadings->columns);
        estimate->unique[item] =
            is_alone(&structure->keys, item) ? 0 : fmax(left, least_first_unique);
    }
    return STATUS_OK;
}

/* Turns each factor to agree with its keys. */
static void orient(const Matrix *keys, const Estimate *estimate) {
    for (size_t factor = 0; factor < keys->columns; factor++) {
        double agreement = 0;
        for (size_t item = 0; item < keys->rows; item++) {
            agreement +=
                matrix_row(keys, item)[factor] * matrix_row(&estimate->loadings, item)[factor];
        }
        for (size_t item = 0; agreement < 0 && item < keys->rows; item++) {
            double *loading = matrix_row(&estimate->loadings, item) + factor;
            *loading = 0 - *loading;
        }
        for (size_t other = 0; agreement < 0 && other < keys->columns; other++) {
            matrix_row(&estimate->correlations, factor)[other] *= -1;
            matrix_row(&estimate->correlations, other)[factor] *= -1;
        }
    }
}

static Status standardise(const Likelihood *likelihood, Arena *arena, Confirmation *confirmation,
                          Error *error) {
    const Estimate *estimate = &likelihood->estimate;
    const size_t items = estimate->loadings.rows;
    const size_t factors = estimate->loadings.columns;
    SCRATCH(scratch);
    const Matrix lower = matrix_copy(scratch, &estimate->correlations);
    confirmation->loadings = matrix_copy(arena, &estimate->loadings);
    confirmation->loading_errors = matrix_create(arena, items, factors);
    confirmation->correlations = matrix_copy(arena, &estimate->correlations);
    confirmation->correlation_errors = matrix_create(arena, factors, factors);
    confirmation->unique = ARENA_ARRAY(arena, double, items);
    confirmation->omegas = ARENA_ARRAY(arena, double, factors);
    confirmation->omega_errors = ARENA_ARRAY(arena, double, factors);
    confirmation->residuals = matrix_copy(arena, likelihood->observed);
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));

    double squares = 0;
    algebra_add_multiple(confirmation->residuals.values, -1, estimate->fitted.values,
                         items * items);
    for (size_t item = 0; item < items; item++) {
        const double variance = matrix_row(&estimate->fitted, item)[item];
        const double *residuals = matrix_row(&confirmation->residuals, item);
        for (size_t factor = 0; factor < factors; factor++) {
            matrix_row(&confirmation->loadings, item)[factor] /= sqrt(variance);
        }
        confirmation->unique[item] = estimate->unique[item] / variance;
        squares += algebra_dot(residuals, residuals, item + 1);
    }
    confirmation->srmr = sqrt(2 * squares / (double)(items * (items + 1)));
    confirmation->are_factors_possible = algebra_cholesky(&lower);
    return STATUS_OK;
}

Status confirmatory_fit(const Matrix *correlations, double rows, const Structure *structure,
                        Arena *arena, Confirmation *confirmation, Task *task) {
    const size_t items = correlations->rows;
    SCRATCH(scratch);
    const Matrix lower = matrix_copy(scratch, correlations);
    Likelihood likelihood = {
        .observed = correlations,
        .estimate = estimate_create(scratch, items, structure->keys.columns),
    };
    list_parameters(structure, scratch, &likelihood);
    TRY(arena_check(scratch, &task->error));
    if (likelihood.count > CONFIRMATORY_MOST_PARAMETERS) {
        return FAIL(
            &task->error,
            "This model has %zu parameters, and the limit is %d. Test fewer scales at a time.",
            likelihood.count, CONFIRMATORY_MOST_PARAMETERS);
    }
    if (!algebra_cholesky(&lower)) {
        return FAIL(&task->error, "The correlation matrix is not positive definite, so it has no "
                                  "likelihood. Leave out items that repeat others.");
    }
    likelihood.log_determinant = algebra_cholesky_log_determinant(&lower);

    *confirmation = (Confirmation){0};
    task_stage(task, "fitting factors");
    TRY(start(correlations, structure, &likelihood.estimate, &task->error));
    TRY(likelihood_maximise(&likelihood, scratch, &confirmation->converged, task));
    orient(&structure->keys, &likelihood.estimate);
    TRY(likelihood_refresh(&likelihood, task));

    confirmation->fit = model_fit_confirmatory((Discrepancy){
        .model = likelihood.estimate.discrepancy,
        .baseline = -likelihood.log_determinant,
        .degrees = (double)(items * (items + 1)) / 2 - (double)likelihood.count,
        .features = items,
        .rows = rows,
    });
    TRY(standardise(&likelihood, arena, confirmation, &task->error));
    return inference_draw(&likelihood, structure, rows, confirmation, task);
}
