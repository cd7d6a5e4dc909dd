#include "num/scaling.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "num/algebra.h"
#include "num/observed.h"
#include "num/quantile.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    BLOCK_ROWS = 4096,
};

/* Each block of rows leaves one row in each of these matrices. */
typedef struct Survey {
    const Sample *sample;
    const double *means; /* these two are known after the first pass */
    const double *ranges;
    Matrix totals; /* of the weights of the rows that have each column */
    Matrix sums;
    Matrix lows;
    Matrix highs;
} Survey;

typedef struct Fit {
    const Sample *sample;
    ScaleKind kind;
    double *offsets;
    double *divisors;
} Fit;

typedef struct Application {
    const Scaling *scaling;
    const Matrix *matrix;
    const Matrix *scaled;
} Application;

/* ---- Spread */

/* Relative errors: that of a long sum, or of a file's 15 digits; and a few single-precision steps.
 */
static const double double_rounding = 128 * DBL_EPSILON;
static const double single_rounding = 8 * (double)FLT_EPSILON;

/* Beyond this, single precision is too coarse to tell its rounding from halves and quarters. */
static const double largest_single = 1024;

static bool is_exact_integer(double value) {
    return fabs(value) < 0x1p53 && value == floor(value);
}

static bool is_single(double value) {
    return fabs(value) < largest_single && (double)(float)value == value;
}

/* What a - b leaves where both should be equal is tiny, and has only a few significant bits. A
 * measurement in tiny units, being a decimal fraction, has all of them. */
static bool is_cancelled(double value) {
    int exponent;
    const double bits = ldexp(frexp(value, &exponent), 20);
    return value == 0 || (exponent > -80 && exponent < -30 &&
                          fabs(bits - nearbyint(bits)) <= double_rounding * fabs(bits));
}

bool scaling_has_spread(double low, double high) {
    if (!(low < high) || (is_cancelled(low) && is_cancelled(high))) {
        return false;
    }
    if (is_exact_integer(low) && is_exact_integer(high)) {
        return true;
    }
    const double rounding = is_single(low) && is_single(high) ? single_rounding : double_rounding;
    return high - low > rounding * fmax(-low, high);
}

/* ---- Rows of unit length */

bool scaling_is_unit_length(double squares) {
    return fabs(squares - 1) < 0.02;
}

typedef struct Lengths {
    const Matrix *matrix;
    bool *differs; /* for each block: some row is neither of unit length nor all zeros */
} Lengths;

static Status measure_lengths(void *context, size_t begin, size_t end, Task *task) {
    const Lengths *lengths = context;
    bool differs = false;
    for (size_t row = begin; row < end && !differs; row++) {
        const double *values = matrix_row(lengths->matrix, row);
        double squares = 0;
        bool zeros = true;
        for (size_t column = 0; column < lengths->matrix->columns; column++) {
            squares += values[column] * values[column];
            zeros &= values[column] == 0;
        }
        differs = !zeros && !scaling_is_unit_length(squares);
    }
    lengths->differs[begin / BLOCK_ROWS] = differs;
    return task_check(task);
}

static Status choose_kind(const Matrix *matrix, ScaleKind *kind, Task *task) {
    const size_t blocks = size_blocks(matrix->rows, BLOCK_ROWS);
    SCRATCH(scratch);
    Lengths lengths = {matrix, ARENA_ARRAY(scratch, bool, blocks)};
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_blocks(task, matrix->rows, BLOCK_ROWS, measure_lengths, &lengths));

    bool differs = matrix->columns < 2;
    for (size_t block = 0; block < blocks; block++) {
        differs |= lengths.differs[block];
    }
    *kind = differs ? SCALE_Z : SCALE_NONE;
    return STATUS_OK;
}

static bool has_length(const SampleColumn *kinds, const double *values, size_t column) {
    return !isnan(values[column]) && (kinds == NULL || kinds[column].kind != FEATURE_NOMINAL);
}

/* Values are taken in units of the largest, so that their squares stay representable. */
static void normalise_row(const SampleColumn *kinds, double *values, size_t count) {
    double largest = 0;
    for (size_t column = 0; column < count; column++) {
        if (fabs(values[column]) > largest && has_length(kinds, values, column)) {
            largest = fabs(values[column]);
        }
    }
    if (largest == 0) {
        return;
    }
    double squares = 0;
    for (size_t column = 0; column < count; column++) {
        if (has_length(kinds, values, column)) {
            values[column] /= largest;
            squares += values[column] * values[column];
        }
    }
    const double length = sqrt(squares);
    for (size_t column = 0; column < count; column++) {
        values[column] /= kinds == NULL || has_length(kinds, values, column) ? length : 1;
    }
}

/* ---- Fitting by moments. A comparison with a missing cell is false, which passes it over. */

static Status survey_values(void *context, size_t begin, size_t end, Task *task) {
    const Survey *survey = context;
    const size_t columns = survey->sample->matrix.columns;
    double *restrict totals = matrix_row(&survey->totals, begin / BLOCK_ROWS);
    double *restrict sums = matrix_row(&survey->sums, begin / BLOCK_ROWS);
    double *restrict lows = matrix_row(&survey->lows, begin / BLOCK_ROWS);
    double *restrict highs = matrix_row(&survey->highs, begin / BLOCK_ROWS);

    for (size_t column = 0; column < columns; column++) {
        lows[column] = (double)INFINITY;
        highs[column] = -(double)INFINITY;
    }
    for (size_t row = begin; row < end; row++) {
        const double *values = matrix_row(&survey->sample->matrix, row);
        const double weight = sample_weight(survey->sample, row);
#pragma omp simd
        for (size_t column = 0; column < columns; column++) {
            const double term = weight * values[column];
            totals[column] += isnan(term) ? 0 : weight;
            sums[column] += isnan(term) ? 0 : term;
            lows[column] = values[column] < lows[column] ? values[column] : lows[column];
            highs[column] = values[column] > highs[column] ? values[column] : highs[column];
        }
    }
    return task_check(task);
}

/* Deviations are taken in units of the range, so that their squares stay representable. */
static Status survey_deviations(void *context, size_t begin, size_t end, Task *task) {
    const Survey *survey = context;
    const size_t columns = survey->sample->matrix.columns;
    double *restrict sums = matrix_row(&survey->sums, begin / BLOCK_ROWS);

    memset(sums, 0, columns * sizeof *sums);
    for (size_t row = begin; row < end; row++) {
        const double *values = matrix_row(&survey->sample->matrix, row);
        const double weight = sample_weight(survey->sample, row);
#pragma omp simd
        for (size_t column = 0; column < columns; column++) {
            const double deviation =
                (values[column] - survey->means[column]) / survey->ranges[column];
            const double term = weight * deviation * deviation;
            sums[column] += isnan(term) ? 0 : term;
        }
    }
    return task_check(task);
}

/* Folds the blocks, in order, into the first. */
static void add_blocks(const Matrix *sums) {
    for (size_t block = 1; block < sums->rows; block++) {
        algebra_add_multiple(sums->values, 1, matrix_row(sums, block), sums->columns);
    }
}

static void survey_combine(const Survey *survey) {
    add_blocks(&survey->totals);
    add_blocks(&survey->sums);
    for (size_t block = 1; block < survey->sums.rows; block++) {
        for (size_t column = 0; column < survey->sums.columns; column++) {
            survey->lows.values[column] =
                fmin(survey->lows.values[column], matrix_row(&survey->lows, block)[column]);
            survey->highs.values[column] =
                fmax(survey->highs.values[column], matrix_row(&survey->highs, block)[column]);
        }
    }
}

/* All of a scaling by moments, but that SCALE_Z has yet to turn the range into the SD. */
static void set_by_range(const Fit *fit, size_t column, double low, double high, double mean) {
    const double range = scaling_has_spread(low, high) ? high - low : 0;
    const bool from_low = fit->kind == SCALE_MINMAX || fit->kind == SCALE_GOWER || range == 0;
    fit->offsets[column] = from_low ? low : mean;
    fit->divisors[column] = range > 0 && fit->kind != SCALE_CENTER ? range : 1;
}

static Status fit_moments(const Fit *fit, Task *task) {
    const size_t rows = fit->sample->matrix.rows;
    const size_t columns = fit->sample->matrix.columns;
    SCRATCH(scratch);
    Survey survey = {
        .sample = fit->sample,
        .means = fit->offsets,
        .ranges = fit->divisors,
        .totals = matrix_create(scratch, size_blocks(rows, BLOCK_ROWS), columns),
        .sums = matrix_create(scratch, size_blocks(rows, BLOCK_ROWS), columns),
        .lows = matrix_create(scratch, size_blocks(rows, BLOCK_ROWS), columns),
        .highs = matrix_create(scratch, size_blocks(rows, BLOCK_ROWS), columns),
    };
    TRY(arena_check(scratch, &task->error));

    TRY(parallel_blocks(task, rows, BLOCK_ROWS, survey_values, &survey));
    survey_combine(&survey);
    for (size_t column = 0; column < columns; column++) {
        if (survey.totals.values[column] > 0) {
            set_by_range(fit, column, survey.lows.values[column], survey.highs.values[column],
                         survey.sums.values[column] / survey.totals.values[column]);
        }
    }
    if (fit->kind != SCALE_Z) {
        return STATUS_OK;
    }

    TRY(parallel_blocks(task, rows, BLOCK_ROWS, survey_deviations, &survey));
    add_blocks(&survey.sums);
    for (size_t column = 0; column < columns; column++) {
        if (scaling_has_spread(survey.lows.values[column], survey.highs.values[column])) {
            fit->divisors[column] *=
                sqrt(survey.sums.values[column] / survey.totals.values[column]);
        }
    }
    return STATUS_OK;
}

/* ---- Fitting by quartiles */

static void set_by_quartiles(const Fit *fit, size_t column, double lower, double median,
                             double upper) {
    fit->offsets[column] = median;
    fit->divisors[column] = scaling_has_spread(lower, upper) ? upper - lower : 1;
}

static Status fit_quartiles(void *context, size_t column, Task *task) {
    const Fit *fit = context;
    const size_t rows = fit->sample->matrix.rows;
    SCRATCH(scratch);
    double *values = matrix_take_column(scratch, &fit->sample->matrix, column);
    TRY(arena_check(scratch, &task->error));

    const double lower = quantile_select(values, rows, 0.25);
    const double upper = quantile_select(values, rows, 0.75);
    set_by_quartiles(fit, column, lower, quantile_select(values, rows, 0.5), upper);
    return STATUS_OK;
}

/* With missing cells or weights. */
static Status fit_observed_quartiles(void *context, size_t column, Task *task) {
    const Fit *fit = context;
    SCRATCH(scratch);
    Observed observed;
    TRY(observed_take(fit->sample, column, scratch, &observed, &task->error));

    if (observed.count > 0) {
        set_by_quartiles(fit, column, observed_quantile(&observed, 0.25),
                         observed_quantile(&observed, 0.5), observed_quantile(&observed, 0.75));
    }
    return task_check(task);
}

/* ---- Any sample */

static Status fit_columns(Fit *fit, Task *task) {
    const Sample *sample = fit->sample;
    if (fit->kind != SCALE_ROBUST) {
        return fit_moments(fit, task);
    }
    const bool is_complete = !sample->has_missing && sample->weights == NULL;
    return parallel_each(task, sample->matrix.columns,
                         is_complete ? fit_quartiles : fit_observed_quartiles, fit);
}

static void mind_kinds(const Fit *fit) {
    const double features = (double)sample_feature_count(fit->sample);
    for (size_t column = 0; column < fit->sample->matrix.columns; column++) {
        const bool is_nominal = sample_kind(fit->sample, column) == FEATURE_NOMINAL;
        if (fit->kind == SCALE_GOWER && fit->sample->has_missing) {
            fit->offsets[column] -= is_nominal ? 0 : fit->divisors[column];
            fit->divisors[column] *= is_nominal ? 2 : 1;
        } else if (fit->kind == SCALE_GOWER) {
            fit->divisors[column] *= is_nominal ? 2 * features : features;
        } else if (is_nominal) {
            fit->offsets[column] = 0;
            fit->divisors[column] = 1;
        }
    }
}

Status scaling_fit(const Sample *sample, ScaleKind kind, Arena *arena, Scaling *scaling,
                   Task *task) {
    const Matrix *matrix = &sample->matrix;
    const bool has_nominal = sample_has_nominal(sample);
    Fit fit = {
        .sample = sample,
        .kind = sample->holds == HOLDS_ROWS ? kind : SCALE_NONE,
        .offsets = ARENA_ARRAY(arena, double, matrix->columns),
        .divisors = ARENA_ARRAY(arena, double, matrix->columns),
    };
    TRY(arena_check(arena, &task->error));
    for (size_t column = 0; column < matrix->columns; column++) {
        fit.divisors[column] = 1;
    }
    if (fit.kind == SCALE_AUTO && has_nominal) {
        fit.kind = SCALE_Z;
    } else if (fit.kind == SCALE_AUTO) {
        TRY(choose_kind(matrix, &fit.kind, task));
    }
    *scaling = (Scaling){fit.kind, matrix->columns, fit.offsets, fit.divisors,
                         has_nominal ? sample->columns : NULL};

    if (fit.kind != SCALE_NONE && fit.kind != SCALE_UNIT && matrix->rows > 0) {
        TRY(fit_columns(&fit, task));
        mind_kinds(&fit);
    }
    return STATUS_OK;
}

static Status apply_block(void *context, size_t begin, size_t end, Task *task) {
    const Application *application = context;
    const Scaling *scaling = application->scaling;

    for (size_t row = begin; row < end; row++) {
        const double *values = matrix_row(application->matrix, row);
        double *scaled = matrix_row(application->scaled, row);
#pragma omp simd
        for (size_t column = 0; column < scaling->columns; column++) {
            scaled[column] =
                (values[column] - scaling->offsets[column]) / scaling->divisors[column];
        }
        if (scaling->kind == SCALE_UNIT) {
            normalise_row(scaling->kinds, scaled, scaling->columns);
        }
    }
    return task_check(task);
}

Status scaling_apply(const Scaling *scaling, const Matrix *matrix, const Matrix *scaled,
                     Task *task) {
    Application application = {.scaling = scaling, .matrix = matrix, .scaled = scaled};
    return parallel_blocks(task, matrix->rows, BLOCK_ROWS, apply_block, &application);
}
