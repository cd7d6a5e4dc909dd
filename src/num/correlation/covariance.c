#include "num/covariance.h"

#include "base/macros.h"
#include "base/memory.h"
#include "methods.h"
#include "num/algebra.h"
#include "num/scaling.h"

#include <math.h>

enum {
    MOST_EM_COLUMNS = 500,
};

/* Weighted averages over the rows: the share of a row's cells that it has, and of its pairs. */
typedef struct Coverage {
    double cells;
    double pairs;
} Coverage;

static Coverage measure_coverage(const Sample *sample) {
    const Matrix *matrix = &sample->matrix;
    const double columns = (double)matrix->columns;
    if (!sample->has_missing) {
        return (Coverage){1, 1};
    }
    double cells = 0;
    double pairs = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        size_t present = 0;
        for (size_t column = 0; column < matrix->columns; column++) {
            present += isnan(matrix_row(matrix, row)[column]) ? 0 : 1;
        }
        cells += sample_weight(sample, row) * (double)present;
        pairs += sample_weight(sample, row) * (double)present * ((double)present - 1);
    }
    const double all = sample_total(sample) * columns;
    return (Coverage){cells / all, columns > 1 ? pairs / (all * (columns - 1)) : cells / all};
}

double covariance_size(const Sample *sample) {
    return sample_effective_size(sample) * measure_coverage(sample).pairs;
}

static double divisor_of(const Sample *sample) {
    const double total = sample_total(sample);
    return total > 1 ? total - 1 : total;
}

static Status of_weighted_rows(const Sample *sample, double *means, Arena *arena,
                               Matrix *covariance, Task *task) {
    const Matrix *matrix = &sample->matrix;
    SCRATCH(scratch);
    const Matrix deviations = matrix_create(scratch, matrix->rows, matrix->columns);
    Scaling centring;
    TRY(arena_check(scratch, &task->error));
    TRY(scaling_fit(sample, SCALE_CENTER, scratch, &centring, task));
    TRY(scaling_apply(&centring, matrix, &deviations, task));

    const double divisor = divisor_of(sample);
    for (size_t row = 0; row < matrix->rows; row++) {
        const double root = sqrt(sample->weights[row] / divisor);
        for (size_t column = 0; column < matrix->columns; column++) {
            matrix_row(&deviations, row)[column] *= root;
        }
    }
    for (size_t column = 0; column < matrix->columns; column++) {
        means[column] = centring.offsets[column];
    }
    return algebra_gram(&deviations, NULL, arena, covariance, task);
}

/* Only a constant column may be without correlations. */
static Status require_overlap(const Matrix *correlations, Error *error) {
    for (size_t first = 0; first < correlations->rows; first++) {
        const double *values = matrix_row(correlations, first);
        for (size_t second = first + 1; !isnan(values[first]) && second < correlations->rows;
             second++) {
            if (isnan(values[second]) && !isnan(matrix_row(correlations, second)[second])) {
                return FAIL(error,
                            "Features number %zu and %zu have too few differing values in the same "
                            "rows to be correlated. See the gaps with describe, and leave one of "
                            "the two out with use.",
                            first + 1, second + 1);
            }
        }
    }
    return STATUS_OK;
}

/* Then every two columns can be correlated. Few rows need be read to know it. */
static bool complete_rows_vary(const Matrix *matrix) {
    bool varies[MOST_EM_COLUMNS] = {0};
    size_t earliest = SIZE_MAX;
    size_t varying = 0;
    for (size_t row = 0; row < matrix->rows && varying < matrix->columns; row++) {
        const double *values = matrix_row(matrix, row);
        if (isnan(algebra_dot(values, values, matrix->columns))) {
            continue;
        }
        earliest = size_min(earliest, row);
        const double *first = matrix_row(matrix, earliest);
        for (size_t column = 0; column < matrix->columns; column++) {
            varying += !varies[column] && values[column] != first[column];
            varies[column] |= values[column] != first[column];
        }
    }
    return varying == matrix->columns;
}

/* Fills the matrix and the means of z-scores: by EM where it can, and otherwise pair by pair. */
static Status estimate_incomplete(const Sample *scores, double *means, Arena *arena,
                                  Covariance *covariance, Task *task) {
    const size_t columns = scores->matrix.columns;
    const bool suits_em = columns <= MOST_EM_COLUMNS && scores->matrix.rows > columns &&
                          measure_coverage(scores).cells >= 0.5;
    const bool surely_overlap = suits_em && complete_rows_vary(&scores->matrix);
    if (surely_overlap) {
        covariance->matrix = matrix_create(arena, columns, columns);
        TRY(arena_check(arena, &task->error));
    } else {
        TRY(correlation_pairwise_pearson(scores, arena, &covariance->matrix, task));
        TRY(require_overlap(&covariance->matrix, &task->error));
    }

    bool found = false;
    if (suits_em) {
        TRY(correlation_maximise_likelihood(scores, means, &covariance->matrix, &found, task));
    }
    covariance->treatment = found ? TREATMENT_EM : TREATMENT_PAIRWISE;
    return surely_overlap && !found
               ? correlation_pairwise_pearson(scores, arena, &covariance->matrix, task)
               : STATUS_OK;
}

/* Both estimates are made on z-scores, whose sums of squares lose no digits to their means. */
static Status of_incomplete_rows(const Sample *sample, double *means, Arena *arena,
                                 Covariance *covariance, Task *task) {
    const size_t columns = sample->matrix.columns;
    const Matrix *moments = &covariance->matrix;
    SCRATCH(scratch);
    Sample scores = *sample;
    scores.matrix = matrix_create(scratch, sample->matrix.rows, columns);
    Scaling scaling;
    TRY(arena_check(scratch, &task->error));
    TRY(scaling_fit(sample, SCALE_Z, scratch, &scaling, task));
    TRY(scaling_apply(&scaling, &sample->matrix, &scores.matrix, task));
    TRY(estimate_incomplete(&scores, means, arena, covariance, task));

    const double correction = sample_total(sample) / divisor_of(sample);
    for (size_t row = 0; row < columns; row++) {
        means[row] = scaling.offsets[row] + means[row] * scaling.divisors[row];
        for (size_t column = 0; column < columns; column++) {
            double *value = matrix_row(moments, row) + column;
            const double units = scaling.divisors[row] * scaling.divisors[column];
            *value = isnan(*value) ? 0 : *value * units * correction;
        }
    }
    return STATUS_OK;
}

Status covariance_of_sample(const Sample *sample, Arena *arena, Covariance *covariance,
                            Task *task) {
    const Matrix *matrix = &sample->matrix;
    const double copies = sample->has_missing ? 3 : sample->weights != NULL ? 1 : 0;
    const double columns = (double)matrix->columns;
    TRY(memory_require((copies * (double)matrix->rows + 4 * columns) * columns * sizeof(double),
                       "The covariance matrix",
                       "Choose fewer columns with use, or keep fewer rows with filter.",
                       &task->error));
    double *means = ARENA_ARRAY(arena, double, matrix->columns);
    TRY(arena_check(arena, &task->error));
    *covariance = (Covariance){.means = means, .size = covariance_size(sample)};

    if (sample->holds == HOLDS_CORRELATIONS) {
        covariance->matrix = matrix_copy(arena, matrix);
        return arena_check(arena, &task->error);
    }
    Sample numbers = *sample;
    numbers.columns = NULL;
    if (sample->has_missing) {
        return of_incomplete_rows(&numbers, means, arena, covariance, task);
    }
    return sample->weights != NULL
               ? of_weighted_rows(&numbers, means, arena, &covariance->matrix, task)
               : algebra_covariance(matrix, means, arena, &covariance->matrix, task);
}

Status covariance_correlate(const Sample *sample, CorrelationMethod method, Arena *arena,
                            Covariance *correlations, Task *task) {
    if (method == CORRELATION_PEARSON) {
        TRY(covariance_of_sample(sample, arena, correlations, task));
        correlation_from_covariance(&correlations->matrix);
        return STATUS_OK;
    }
    if (sample->holds == HOLDS_CORRELATIONS) {
        return FAIL(&task->error,
                    "Ranks and polychoric correlations need the rows themselves. This "
                    "table's correlations are taken as they are, so leave that "
                    "option out.");
    }
    *correlations =
        (Covariance){.size = covariance_size(sample),
                     .treatment = sample->has_missing ? TREATMENT_PAIRWISE : TREATMENT_NONE};
    TRY(correlation_pairwise(sample, method, arena, &correlations->matrix, task));
    return require_overlap(&correlations->matrix, &task->error);
}

Status covariance_fill_with_means(const Sample *sample, Arena *arena, Matrix *filled, Task *task) {
    *filled = sample->matrix;
    if (!sample->has_missing) {
        return STATUS_OK;
    }
    Sample numbers = *sample;
    numbers.columns = NULL;
    Scaling centring;
    *filled = matrix_copy(arena, &sample->matrix);
    TRY(scaling_fit(&numbers, SCALE_CENTER, arena, &centring, task));
    for (size_t row = 0; row < filled->rows; row++) {
        double *values = matrix_row(filled, row);
        for (size_t column = 0; column < filled->columns; column++) {
            values[column] = isnan(values[column]) ? centring.offsets[column] : values[column];
        }
    }
    return STATUS_OK;
}

Status covariance_complete(const Sample *sample, Arena *arena, Matrix *completed, Task *task) {
    SCRATCH(scratch);
    Covariance covariance;
    const bool may_regress = sample->has_missing && !sample_has_nominal(sample) &&
                             sample->matrix.columns <= MOST_EM_COLUMNS;
    const Status status =
        may_regress ? covariance_of_sample(sample, scratch, &covariance, task) : STATUS_FAILED;
    if (status != STATUS_OK) {
        return status == STATUS_FAILED ? covariance_fill_with_means(sample, arena, completed, task)
                                       : status;
    }
    *completed = matrix_copy(arena, &sample->matrix);
    TRY(arena_check(arena, &task->error));
    return covariance_fill_missing(&covariance.matrix, covariance.means, completed, task);
}
