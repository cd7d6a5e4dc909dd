#include "learn/reduce/factor.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "num/algebra.h"
#include "num/distribution.h"

#include <math.h>
#include <string.h>

/* A factor whose loadings' squares sum to less than this is not there. */
static const double least_strength = 1e-7;

static double log_determinant(const Invertible *source) {
    double sum = 0;
    for (size_t axis = 0; axis < source->correlations.rows; axis++) {
        sum += real_log(source->eigenvalues[axis]);
    }
    return sum;
}

/* Kaiser, Meyer and Olkin compare the correlations with the partial correlations. */
static Adequacy measure_adequacy(const Invertible *source, const Matrix *inverse,
                                 double *feature_kmo) {
    const size_t features = inverse->rows;
    double all_plain = 0;
    double all_partial = 0;
    for (size_t row = 0; row < features; row++) {
        double plain = 0;
        double partial = 0;
        for (size_t column = 0; column < features; column++) {
            if (column != row) {
                plain += real_square(matrix_row(&source->correlations, row)[column]);
                partial += real_square(matrix_row(inverse, row)[column]) /
                           (matrix_row(inverse, row)[row] * matrix_row(inverse, column)[column]);
            }
        }
        feature_kmo[row] = plain / (plain + partial);
        all_plain += plain;
        all_partial += partial;
    }

    const double weight = (double)source->rows - 1 - (2 * (double)features + 5) / 6;
    const double chi_square = fmax(-weight * log_determinant(source), 0);
    const double degrees = (double)features * (double)(features - 1) / 2;
    return (Adequacy){
        .kmo = all_plain / (all_plain + all_partial),
        .feature_kmo = feature_kmo,
        .chi_square = chi_square,
        .degrees = degrees,
        .p = distribution_chi_square_above(chi_square, degrees),
    };
}

static double residual_size(const Matrix *correlations, const Matrix *loadings) {
    const size_t features = loadings->rows;
    double squares = 0;
    for (size_t row = 0; row < features; row++) {
        for (size_t column = 0; column < row; column++) {
            const double fitted = algebra_dot(matrix_row(loadings, row),
                                              matrix_row(loadings, column), loadings->columns);
            squares += real_square(matrix_row(correlations, row)[column] - fitted);
        }
    }
    return sqrt(2 * squares / (double)(features * (features - 1)));
}

/* By the likelihood, however the loadings were found. It has no value if a Heywood case leaves the
 * fitted matrix indefinite. */
static Status measure_fit(Factors *factors, const Matrix *loadings, Task *task) {
    const size_t features = loadings->rows;
    const double spare = (double)(features - loadings->columns);
    SCRATCH(scratch);
    const Matrix fitted = matrix_create(scratch, features, features);
    double *solved = ARENA_ARRAY(scratch, double, features);
    TRY(arena_check(scratch, &task->error));

    algebra_multiply(loadings, ALGEBRA_PLAIN, loadings, ALGEBRA_TRANSPOSED, &fitted);
    for (size_t feature = 0; feature < features; feature++) {
        matrix_row(&fitted, feature)[feature] = 1;
    }
    Discrepancy discrepancy = {
        .model = (double)NAN,
        .baseline = -log_determinant(&factors->source),
        .degrees = (spare * spare - (double)(features + loadings->columns)) / 2,
        .features = features,
        .rows = (double)factors->source.rows,
    };
    if (algebra_cholesky(&fitted)) {
        discrepancy.model = algebra_cholesky_log_determinant(&fitted) + discrepancy.baseline;
        for (size_t feature = 0; feature < features; feature++) {
            memcpy(solved, matrix_row(&factors->source.correlations, feature),
                   features * sizeof *solved);
            algebra_cholesky_solve(&fitted, &(Matrix){1, features, solved});
            discrepancy.model += solved[feature] - 1;
            TRY(task_check(task));
        }
    }
    factors->fit = model_fit_exploratory(discrepancy, loadings->columns);
    return STATUS_OK;
}

static Status require_every_factor(const Matrix *loadings, Error *error) {
    for (size_t factor = 0; factor < loadings->columns; factor++) {
        double strength = 0;
        for (size_t feature = 0; feature < loadings->rows; feature++) {
            strength += real_square(matrix_row(loadings, feature)[factor]);
        }
        if (strength < least_strength && factor == 0) {
            return FAIL(error, "The features are uncorrelated, so they have no common factors.");
        }
        if (strength < least_strength) {
            return FAIL(error,
                        "Nothing is left of the correlations for factor %zu to explain. Use n=%zu.",
                        factor + 1, factor);
        }
    }
    return STATUS_OK;
}

/* Starts from the share of each feature's variance that the others do not predict. */
static Status extract(Factors *factors, ExtractionMethod method, const Matrix *inverse,
                      const Matrix *loadings, Arena *arena, Task *task) {
    const size_t features = loadings->rows;
    double *unique = ARENA_ARRAY(arena, double, features);
    double *communalities = ARENA_ARRAY(arena, double, features);
    bool *heywood = ARENA_ARRAY(arena, bool, features);
    TRY(arena_check(arena, &task->error));

    for (size_t feature = 0; feature < features; feature++) {
        unique[feature] = fmax(1 / matrix_row(inverse, feature)[feature], EXTRACTION_LEAST_UNIQUE);
    }
    TRY(extraction_search(&factors->source.correlations, method, unique, loadings,
                          &factors->converged, task));

    for (size_t feature = 0; feature < features; feature++) {
        const double *values = matrix_row(loadings, feature);
        communalities[feature] = algebra_dot(values, values, loadings->columns);
        heywood[feature] = unique[feature] <= EXTRACTION_LEAST_UNIQUE;
    }
    factors->communalities = communalities;
    factors->heywood = heywood;
    factors->residual = residual_size(&factors->source.correlations, loadings);
    return measure_fit(factors, loadings, task);
}

static Status find_score_weights(Factors *factors, const Matrix *inverse, Arena *arena,
                                 Error *error) {
    const Matrix *structure = &factors->rotation.structure;
    const Matrix weights = matrix_create(arena, structure->rows, structure->columns);
    TRY(arena_check(arena, error));

    algebra_multiply(inverse, ALGEBRA_PLAIN, structure, ALGEBRA_PLAIN, &weights);
    for (size_t feature = 0; feature < weights.rows; feature++) {
        for (size_t factor = 0; factor < weights.columns; factor++) {
            matrix_row(&weights, feature)[factor] /= factors->source.spreads[feature];
        }
    }
    factors->projection = (Projection){factors->source.means, weights, factors->source.covariance};
    return STATUS_OK;
}

/* In three steps, between which it can be cancelled. */
static Status invert(const Matrix *correlations, Arena *arena, Matrix *inverse, Task *task) {
    SCRATCH(scratch);
    const Matrix lower = matrix_copy(scratch, correlations);
    TRY(arena_check(scratch, &task->error));
    if (!algebra_cholesky(&lower)) {
        return FAIL(&task->error, "The correlation matrix is too nearly singular to be inverted. "
                                  "Leave out features that repeat others.");
    }
    TRY(task_check(task));
    algebra_invert_lower(&lower);
    return algebra_gram(&lower, NULL, arena, inverse, task);
}

size_t factor_most_identified(size_t features) {
    return (size_t)((double)features + (1 - sqrt(8 * (double)features + 1)) / 2);
}

static Status require_fewer(size_t count, size_t features, Error *error) {
    if (count < features) {
        return STATUS_OK;
    }
    return FAIL(error,
                "There must be fewer factors than features, so with %zu features n can be at most "
                "%zu.",
                features, features - 1);
}

Status factor_correlate(const Sample *sample, CorrelationMethod method, const char *const *names,
                        Arena *arena, Invertible *source, Task *task) {
    if (sample->matrix.columns < 3) {
        return FAIL(&task->error,
                    "Factor analysis needs at least 3 features, but has %zu. Choose more with use.",
                    sample->matrix.columns);
    }
    return invertible_correlations(sample, method, "Factor analysis (and its KMO)", names, arena,
                                   source, task);
}

Status factor_try(const Invertible *source, size_t count, ExtractionMethod method,
                  FactorTrial *trial, Task *task) {
    const size_t features = source->correlations.rows;
    TRY(require_fewer(count, features, &task->error));
    SCRATCH(scratch);
    Factors factors = {.source = *source};
    Matrix inverse;
    const Matrix loadings = matrix_create(scratch, features, count);
    TRY(arena_check(scratch, &task->error));
    TRY(invert(&source->correlations, scratch, &inverse, task));
    TRY(extract(&factors, method, &inverse, &loadings, scratch, task));

    *trial = (FactorTrial){factors.fit, factors.converged, false};
    for (size_t feature = 0; feature < features; feature++) {
        trial->has_heywood |= factors.heywood[feature];
    }
    return STATUS_OK;
}

Status factor_fit(const Sample *sample, const char *const *names, FactorOptions options,
                  Arena *arena, Factors *factors, Task *task) {
    const size_t features = sample->matrix.columns;
    TRY(factor_correlate(sample, options.correlation, names, arena, &factors->source, task));
    TRY(require_fewer(options.count, features, &task->error));

    SCRATCH(scratch);
    Matrix inverse;
    const Matrix loadings = matrix_create(scratch, features, options.count);
    double *feature_kmo = ARENA_ARRAY(arena, double, features);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    TRY(invert(&factors->source.correlations, scratch, &inverse, task));

    factors->adequacy = measure_adequacy(&factors->source, &inverse, feature_kmo);
    TRY(extract(factors, options.extraction, &inverse, &loadings, arena, task));
    TRY(require_every_factor(&loadings, &task->error));
    TRY(rotation_fit(&loadings, options.rotation, arena, &factors->rotation, task));
    return find_score_weights(factors, &inverse, arena, &task->error);
}

static Status refit(const void *options, const Sample *sample, UNUSED uint64_t seed, Arena *arena,
                    Matrix *coordinates, Task *task) {
    const Matrix *matrix = &sample->matrix;
    FactorOptions chosen = *(const FactorOptions *)options;
    size_t continuous = matrix->columns;
    if (chosen.correlation == CORRELATION_POLYCHORIC) {
        TRY(correlation_first_continuous(matrix, &continuous, task));
    }
    if (continuous < matrix->columns) {
        /* Simulated stand-ins for the answers may be continuous, and then need no correction. */
        chosen.correlation = CORRELATION_PEARSON;
    }

    SCRATCH(scratch);
    Factors factors;
    TRY(factor_fit(sample, NULL, chosen, scratch, &factors, task));
    return projection_apply(&factors.projection, matrix, arena, coordinates, task);
}

Status factor_refit_loadings(const void *options, const Sample *sample, Arena *arena,
                             Matrix *loadings, Task *task) {
    Factors factors;
    TRY(factor_fit(sample, NULL, *(const FactorOptions *)options, arena, &factors, task));
    *loadings = factors.rotation.pattern;
    return STATUS_OK;
}

Reducer factor_reducer(const FactorOptions *options) {
    return (Reducer){.fit = refit, .options = options};
}
