#include "inference.h"

#include "base/elementary.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

/* A parameter with less than this share of its curvature to itself follows from the others. */
static const double least_own_share = 1e-8;

typedef struct Inference {
    const Likelihood *likelihood;
    double rows;
    bool is_identified;
    Matrix whitening; /* the inverse of the curvature's Cholesky factor */
    double *vector;   /* a value for each parameter */
    double *image;
} Inference;

static bool factorise(const Likelihood *likelihood, const Matrix *lower) {
    bool is_regular = likelihood_factorise(likelihood, 0, lower);
    for (size_t index = 0; is_regular && index < likelihood->count; index++) {
        const Parameter parameter = likelihood->parameters[index];
        is_regular =
            real_square(matrix_row(lower, index)[index]) >
            least_own_share * fmax(likelihood_curvature(likelihood, parameter, parameter), 1);
    }
    return is_regular;
}

/* v' inverse(curvature) v, for the inference's vector. */
static double quadratic_form(const Inference *inference) {
    algebra_apply(&inference->whitening, inference->vector, inference->image);
    return algebra_dot(inference->image, inference->image, inference->likelihood->count);
}

static void clear_vector(const Inference *inference) {
    memset(inference->vector, 0, inference->likelihood->count * sizeof(double));
}

/* By the delta method, of the estimate whose gradient the vector is. */
static double standard_error(const Inference *inference) {
    return sqrt(2 * quadratic_form(inference) / inference->rows);
}

static bool is_same(Parameter first, Parameter second) {
    return first.a == second.a && first.b == second.b;
}

static double correlation_error(const Inference *inference, Parameter own) {
    for (size_t index = 0; index < inference->likelihood->count; index++) {
        inference->vector[index] = is_same(inference->likelihood->parameters[index], own);
    }
    return standard_error(inference);
}

/* Adds a multiple of a standardised loading's gradient to the vector. The loading is divided by its
 * item's fitted SD, which is an estimate too. */
static void add_gradient(const Inference *inference, size_t item, size_t factor, double multiple) {
    const Estimate *estimate = &inference->likelihood->estimate;
    const Parameter own = parameter_of_loading(&estimate->loadings, item, factor);
    const double *basis = matrix_row(&estimate->basis, item);
    const double variance = matrix_row(&estimate->fitted, item)[item];
    const double loading = matrix_row(&estimate->loadings, item)[factor];

    for (size_t index = 0; index < inference->likelihood->count; index++) {
        const Parameter parameter = inference->likelihood->parameters[index];
        inference->vector[index] += multiple / sqrt(variance) *
                                    (is_same(parameter, own) -
                                     loading * basis[parameter.a] * basis[parameter.b] / variance);
    }
}

static double loading_error(const Inference *inference, size_t item, size_t factor) {
    clear_vector(inference);
    add_gradient(inference, item, factor, 1);
    return standard_error(inference);
}

static void find_omega(const Inference *inference, const Matrix *keys, size_t factor,
                       const Confirmation *confirmation) {
    const Matrix *loadings = &confirmation->loadings;
    double sum = 0;
    double unique = 0;
    for (size_t item = 0; item < keys->rows; item++) {
        const double *own = matrix_row(keys, item);
        if (own[factor] != 0) {
            const bool is_shared = algebra_dot(own, own, keys->columns) > 1;
            sum += is_shared ? (double)NAN : own[factor] * matrix_row(loadings, item)[factor];
            unique += confirmation->unique[item];
        }
    }

    const double variance = sum * sum + unique;
    clear_vector(inference);
    for (size_t item = 0; item < keys->rows; item++) {
        const double key = matrix_row(keys, item)[factor];
        if (key != 0) {
            const double slope =
                2 * sum * (key * unique + sum * matrix_row(loadings, item)[factor]);
            add_gradient(inference, item, factor, slope / real_square(variance));
        }
    }
    confirmation->omegas[factor] = sum * sum / variance;
    confirmation->omega_errors[factor] =
        inference->is_identified ? standard_error(inference) : (double)NAN;
}

static Status find_errors(const Inference *inference, const Structure *structure,
                          const Confirmation *confirmation, Task *task) {
    const Matrix *keys = &structure->keys;
    for (size_t factor = 0; factor < keys->columns; factor++) {
        for (size_t item = 0; item < keys->rows; item++) {
            const bool has_error = inference->is_identified && matrix_row(keys, item)[factor] != 0;
            matrix_row(&confirmation->loading_errors, item)[factor] =
                has_error ? loading_error(inference, item, factor) : (double)NAN;
            TRY(task_check(task));
        }
        find_omega(inference, keys, factor, confirmation);
        for (size_t other = 0; other <= factor; other++) {
            const double error =
                inference->is_identified && !structure->is_bifactor && other < factor
                    ? correlation_error(inference, parameter_of_factors(keys, factor, other))
                    : (double)NAN;
            matrix_row(&confirmation->correlation_errors, factor)[other] = error;
            matrix_row(&confirmation->correlation_errors, other)[factor] = error;
        }
    }
    return STATUS_OK;
}

/* The score test of one more parameter, with the value that it would take as its size. Both are NaN
 * if the model would not be identified with it. */
static Misfit test_freeing(const Inference *inference, Parameter freed) {
    const Likelihood *likelihood = inference->likelihood;
    Misfit misfit = {.size = (double)NAN, .index = (double)NAN};
    if (!inference->is_identified) {
        return misfit;
    }
    for (size_t index = 0; index < likelihood->count; index++) {
        inference->vector[index] =
            likelihood_curvature(likelihood, freed, likelihood->parameters[index]);
    }

    const double whole = likelihood_curvature(likelihood, freed, freed);
    const double own = whole - quadratic_form(inference);
    const double slope = likelihood_slope(likelihood, freed);
    if (own > least_own_share * whole) {
        misfit.size = -slope / own;
        misfit.index = inference->rows * slope * slope / (2 * own);
    }
    return misfit;
}

/* In single precision, so that misfits which tie stay in the items' order. */
static float rank_of(const Misfit *misfit, bool by_index) {
    return (float)(by_index ? misfit->index : fabs(misfit->size));
}

static void offer(Misfits *misfits, Misfit misfit, bool by_index) {
    size_t place = misfits->count;
    for (; place > 0 && rank_of(&misfit, by_index) > rank_of(&misfits->items[place - 1], by_index);
         place--) {
        if (place < CONFIRMATORY_MISFITS) {
            misfits->items[place] = misfits->items[place - 1];
        }
    }
    if (place < CONFIRMATORY_MISFITS) {
        misfits->items[place] = misfit;
        misfits->count += misfits->count < CONFIRMATORY_MISFITS;
    }
}

static void find_pairs(const Inference *inference, const Matrix *residuals, Misfits *pairs) {
    for (size_t item = 0; item < residuals->rows; item++) {
        for (size_t other = 0; other < item; other++) {
            offer(pairs, (Misfit){item, other, matrix_row(residuals, item)[other], 0}, false);
        }
    }
    for (Misfit *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        pair->index = test_freeing(inference, parameter_of_pair(pair->item, pair->other)).index;
    }
}

static Status find_cross_loadings(const Inference *inference, const Matrix *keys, Misfits *misfits,
                                  Task *task) {
    for (size_t item = 0; item < keys->rows; item++) {
        const double spread = sqrt(matrix_row(&inference->likelihood->estimate.fitted, item)[item]);
        for (size_t factor = 0; factor < keys->columns; factor++) {
            if (matrix_row(keys, item)[factor] != 0) {
                continue;
            }
            const Misfit test = test_freeing(inference, parameter_of_loading(keys, item, factor));
            if (!isnan(test.index)) {
                offer(misfits, (Misfit){item, factor, test.size / spread, test.index}, true);
            }
        }
        TRY(task_check(task));
    }
    return STATUS_OK;
}

Status inference_draw(const Likelihood *likelihood, const Structure *structure, double rows,
                      Confirmation *confirmation, Task *task) {
    SCRATCH(scratch);
    Inference inference = {
        .likelihood = likelihood,
        .rows = rows,
        .whitening = matrix_create(scratch, likelihood->count, likelihood->count),
        .vector = ARENA_ARRAY(scratch, double, likelihood->count),
        .image = ARENA_ARRAY(scratch, double, likelihood->count),
    };
    TRY(arena_check(scratch, &task->error));

    inference.is_identified =
        confirmation->fit.degrees >= 0 && factorise(likelihood, &inference.whitening);
    confirmation->is_identified = inference.is_identified;
    TRY(task_check(task));
    if (inference.is_identified) {
        algebra_invert_lower(&inference.whitening);
    }

    TRY(find_errors(&inference, structure, confirmation, task));
    if (confirmation->fit.degrees <= 0) {
        return STATUS_OK;
    }
    find_pairs(&inference, &confirmation->residuals, &confirmation->pairs);
    return find_cross_loadings(&inference, &structure->keys, &confirmation->cross_loadings, task);
}
