#include "learn/judge/predictors.h"

#include "base/elementary.h"
#include "multinomial.h"
#include "num/algebra.h"
#include "num/distribution.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 200,
    MOST_HALVINGS = 30,
};

/* All of these are for terms of variance 1, and for each unit of the rows' weight. */
static const double LEAST_GAIN = 1e-13;
static const double RIDGE = 1e-12;         /* lets a flat direction be inverted */
static const double WIDEST_VARIANCE = 1e6; /* and such a direction then has more than this */
static const double LONGEST_STEP = 4;

/* The share of a term's variance that the earlier terms must leave. */
static const double LEAST_OWN_VARIANCE = 1e-9;

typedef struct Fitting {
    Multinomial model;
    double weight; /* of all the rows */
    double *centres;
    double *spreads;
    size_t count; /* of the coefficients */
    double *coefficients;
    MultinomialPoint point;
    double *trial;
    double *step;
} Fitting;

/* A term that does not vary is left as zeros. */
static void standardise(const Matrix *design, size_t term, const Fitting *fitting) {
    double centre = 0;
    for (size_t row = 0; row < design->rows; row++) {
        centre += (matrix_row(design, row)[term] - centre) / (double)(row + 1);
    }
    double farthest = 0;
    for (size_t row = 0; row < design->rows; row++) {
        farthest = fmax(farthest, fabs(matrix_row(design, row)[term] - centre));
    }
    double squares = 0;
    for (size_t row = 0; farthest > 0 && row < design->rows; row++) {
        squares += real_square((matrix_row(design, row)[term] - centre) / farthest);
    }

    const double spread = farthest * sqrt(squares / (double)design->rows);
    for (size_t row = 0; spread > 0 && row < design->rows; row++) {
        matrix_row(&fitting->model.design, row)[term] =
            (matrix_row(design, row)[term] - centre) / spread;
    }
    fitting->centres[term] = centre;
    fitting->spreads[term] = spread;
}

/* Gaussian elimination of the correlations, in the terms' order. */
static Status find_redundant(const Matrix *design, size_t terms, size_t *redundant, Task *task) {
    SCRATCH(scratch);
    Matrix gram;
    TRY(algebra_gram(design, NULL, scratch, &gram, task));
    for (*redundant = 0; *redundant < terms; ++*redundant) {
        const double *pivot = matrix_row(&gram, *redundant);
        if (pivot[*redundant] < LEAST_OWN_VARIANCE * (double)design->rows) {
            break;
        }
        for (size_t later = *redundant + 1; later < terms; later++) {
            double *line = matrix_row(&gram, later);
            algebra_add_multiple(line, -line[*redundant] / pivot[*redundant], pivot, terms);
        }
    }
    return STATUS_OK;
}

static Status prepare(const Matrix *design, Fitting *fitting, Arena *arena, Task *task) {
    const Membership *membership = fitting->model.membership;
    const size_t count = (membership->groups - 1) * (design->columns + 1);
    fitting->model.design = matrix_create(arena, design->rows, design->columns + 1);
    fitting->centres = ARENA_ARRAY(arena, double, design->columns);
    fitting->spreads = ARENA_ARRAY(arena, double, design->columns);
    fitting->count = count;
    fitting->coefficients = ARENA_ARRAY(arena, double, count);
    fitting->trial = ARENA_ARRAY(arena, double, count);
    fitting->step = ARENA_ARRAY(arena, double, count);
    fitting->point.gradient = ARENA_ARRAY(arena, double, count);
    fitting->point.curvature = matrix_create(arena, count, count);
    TRY(arena_check(arena, &task->error));

    for (size_t term = 0; term < design->columns; term++) {
        TRY(task_check(task));
        standardise(design, term, fitting);
    }
    for (size_t row = 0; row < design->rows; row++) {
        matrix_row(&fitting->model.design, row)[design->columns] = 1;
        fitting->weight += membership_weight(membership, row);
    }
    return STATUS_OK;
}

/* Leaves the Cholesky factor of the curvature in the point, if it has one. */
static Status factor_curvature(Fitting *fitting, Curvature curvature, bool *definite, Task *task) {
    MultinomialPoint *point = &fitting->point;
    TRY(multinomial_evaluate(&fitting->model, fitting->coefficients, curvature, point, task));
    for (size_t index = 0; index < fitting->count; index++) {
        matrix_row(&point->curvature, index)[index] += RIDGE * fitting->weight;
    }
    *definite = algebra_cholesky(&point->curvature);
    return STATUS_OK;
}

/* Moves along the step, halved until the likelihood rises; `gain` is 0 if it never does. */
static Status search_line(Fitting *fitting, double *gain, Task *task) {
    const double before = fitting->point.log_likelihood;
    double longest = LONGEST_STEP;
    for (size_t index = 0; index < fitting->count; index++) {
        longest = fmax(longest, fabs(fitting->step[index]));
    }

    double length = LONGEST_STEP / longest;
    *gain = 0;
    for (size_t halving = 0; halving < MOST_HALVINGS; halving++, length /= 2) {
        memcpy(fitting->trial, fitting->coefficients, fitting->count * sizeof(double));
        algebra_add_multiple(fitting->trial, length, fitting->step, fitting->count);
        TRY(multinomial_evaluate(&fitting->model, fitting->trial, CURVATURE_NONE, &fitting->point,
                                 task));
        if (fitting->point.log_likelihood >= before) {
            memcpy(fitting->coefficients, fitting->trial, fitting->count * sizeof(double));
            *gain = fitting->point.log_likelihood - before;
            break;
        }
    }
    return STATUS_OK;
}

/* Far from the maximum the likelihood may bend the wrong way, and a step of EM is taken instead. */
static Status climb(Fitting *fitting, bool *converged, Task *task) {
    *converged = false;
    for (size_t steps = 0; !*converged && steps < MOST_STEPS; steps++) {
        bool definite;
        TRY(factor_curvature(fitting, CURVATURE_OBSERVED, &definite, task));
        if (!definite) {
            TRY(factor_curvature(fitting, CURVATURE_COMPLETE, &definite, task));
        }
        if (!definite) {
            break;
        }

        double gain;
        memcpy(fitting->step, fitting->point.gradient, fitting->count * sizeof(double));
        algebra_cholesky_solve(&fitting->point.curvature,
                               &(Matrix){1, fitting->count, fitting->step});
        TRY(search_line(fitting, &gain, task));
        *converged = gain < LEAST_GAIN * fitting->weight;
    }
    return STATUS_OK;
}

/* That of the intercepts alone. */
static Status null_likelihood(const Fitting *full, double *log_likelihood, Task *task) {
    SCRATCH(scratch);
    Fitting fitting = {.model = full->model};
    bool converged;
    TRY(prepare(&(Matrix){full->model.design.rows, 0, NULL}, &fitting, scratch, task));
    TRY(climb(&fitting, &converged, task));
    *log_likelihood = fitting.point.log_likelihood;
    return STATUS_OK;
}

/* Also marks the coefficients without an estimate, as NaN among the `standardised`. */
static Status find_covariance(Fitting *fitting, Regression *regression, Task *task) {
    const size_t count = fitting->count;
    const Matrix *covariance = &regression->covariance;
    bool definite;
    TRY(factor_curvature(fitting, CURVATURE_OBSERVED, &definite, task));
    regression->log_likelihood = fitting->point.log_likelihood;
    regression->converged &= definite;
    for (size_t index = 0; index < count; index++) {
        matrix_row(covariance, index)[index] = 1;
    }
    if (definite) {
        algebra_cholesky_solve(&fitting->point.curvature, covariance);
    }
    for (size_t index = 0; index < count; index++) {
        const double variance = matrix_row(covariance, index)[index] * fitting->weight;
        regression->standardised[index] =
            definite && variance < WIDEST_VARIANCE ? fitting->coefficients[index] : (double)NAN;
    }
    if (!membership_has_sampling_weights(fitting->model.membership)) {
        return STATUS_OK;
    }

    SCRATCH(scratch);
    const Matrix bread = matrix_copy(scratch, covariance);
    const Matrix half = matrix_create(scratch, count, count);
    TRY(arena_check(scratch, &task->error));
    TRY(multinomial_evaluate(&fitting->model, fitting->coefficients, CURVATURE_SCORES,
                             &fitting->point, task));
    algebra_multiply(&bread, ALGEBRA_PLAIN, &fitting->point.curvature, ALGEBRA_PLAIN, &half);
    algebra_multiply(&half, ALGEBRA_PLAIN, &bread, ALGEBRA_PLAIN, covariance);
    return STATUS_OK;
}

static Coefficient coefficient_of(double value, double error) {
    const double margin = distribution_normal_quantile(0.975) * error;
    return (Coefficient){value, isnan(value) ? value : error, value - margin, value + margin,
                         2 * distribution_normal_below(-fabs(value / error))};
}

/* The log odds where every term is zero. */
static Coefficient intercept_of(const Fitting *fitting, const Regression *regression,
                                size_t contrast) {
    const size_t terms = regression->terms;
    const size_t first = contrast * (terms + 1);
    double *origin = fitting->step;
    for (size_t term = 0; term <= terms; term++) {
        origin[term] = term < terms ? -fitting->centres[term] / fitting->spreads[term] : 1;
    }

    double variance = 0;
    for (size_t term = 0; term <= terms; term++) {
        const double *line = matrix_row(&regression->covariance, first + term) + first;
        variance += origin[term] * algebra_dot(line, origin, terms + 1);
    }
    return coefficient_of(algebra_dot(origin, regression->standardised + first, terms + 1),
                          sqrt(variance));
}

static void restore_units(const Fitting *fitting, const Regression *regression) {
    for (size_t index = 0; index < fitting->count; index++) {
        const size_t term = index % (regression->terms + 1);
        const double error = sqrt(matrix_row(&regression->covariance, index)[index]);
        regression->coefficients[index] =
            term < regression->terms
                ? coefficient_of(regression->standardised[index] / fitting->spreads[term],
                                 error / fitting->spreads[term])
                : intercept_of(fitting, regression, index / (regression->terms + 1));
    }
}

Status predictors_test(const Regression *regression, size_t first, size_t count, JointTest *test,
                       Error *error) {
    const size_t size = regression->contrasts * count;
    SCRATCH(scratch);
    size_t *places = ARENA_ARRAY(scratch, size_t, size);
    double *values = ARENA_ARRAY(scratch, double, size);
    const Matrix solved = matrix_create(scratch, 1, size);
    const Matrix covariance = matrix_create(scratch, size, size);
    TRY(arena_check(scratch, error));

    for (size_t index = 0; index < size; index++) {
        places[index] = index / count * (regression->terms + 1) + first + index % count;
        values[index] = regression->standardised[places[index]];
        solved.values[index] = values[index];
    }
    for (size_t cell = 0; cell < size * size; cell++) {
        covariance.values[cell] =
            matrix_row(&regression->covariance, places[cell / size])[places[cell % size]];
    }

    *test = (JointTest){(double)NAN, (double)size, (double)NAN};
    if (algebra_cholesky(&covariance)) {
        algebra_cholesky_solve(&covariance, &solved);
        test->statistic = algebra_dot(values, solved.values, size);
        test->p = distribution_chi_square_above(test->statistic, test->degrees);
    }
    return STATUS_OK;
}

static Status test_overall(const Fitting *fitting, Regression *regression, Task *task) {
    JointTest *test = &regression->overall;
    if (membership_has_sampling_weights(fitting->model.membership)) {
        return predictors_test(regression, 0, regression->terms, test, &task->error);
    }
    double null;
    TRY(null_likelihood(fitting, &null, task));
    test->statistic = fmax(2 * (regression->log_likelihood - null), 0);
    test->degrees = (double)(regression->contrasts * regression->terms);
    test->p = distribution_chi_square_above(test->statistic, test->degrees);
    return STATUS_OK;
}

Status predictors_fit(const Membership *membership, const Matrix *design, size_t reference,
                      Arena *arena, Regression *regression, Task *task) {
    SCRATCH(scratch);
    Fitting fitting = {.model = {.membership = membership, .reference = reference - 1}};
    task_stage(task, "fitting the regression");
    TRY(prepare(design, &fitting, scratch, task));
    *regression = (Regression){
        .terms = design->columns,
        .contrasts = membership->groups - 1,
        .coefficients = ARENA_ARRAY(arena, Coefficient, fitting.count),
        .covariance = matrix_create(arena, fitting.count, fitting.count),
        .standardised = ARENA_ARRAY(arena, double, fitting.count),
    };
    TRY(arena_check(arena, &task->error));
    TRY(find_redundant(&fitting.model.design, design->columns, &regression->redundant, task));
    if (regression->redundant < design->columns) {
        return STATUS_OK;
    }

    TRY(climb(&fitting, &regression->converged, task));
    TRY(find_covariance(&fitting, regression, task));
    restore_units(&fitting, regression);
    return test_overall(&fitting, regression, task);
}
