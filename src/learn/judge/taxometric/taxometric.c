#include "learn/judge/taxometric.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/sort.h"
#include "curves.h"
#include "learn/judge/draw.h"
#include "learn/judge/twin.h"
#include "learn/reduce/pca.h"
#include "learn/replicate.h"
#include "num/algebra.h"
#include "num/correlation.h"
#include "num/scaling.h"

#include <math.h>

enum {
    MOST_CELLS = 200000,
    MOST_ROWS = 10000,
    FEWEST_CLASS_ROWS = 5,
};

static const double least_base_rate = 0.1;

typedef struct Comparison {
    TwinModel whole;
    TwinModel classes[2];
    Taxometric *taxometric;
} Comparison;

/* A sample of the rows in standard scores, all running the way of the first component. */
static Status prepare(const Matrix *indicators, uint64_t seed, Arena *arena, Matrix *prepared,
                      bool *reversed, Task *task) {
    const size_t columns = indicators->columns;
    const size_t rows = size_min(indicators->rows, size_min(MOST_ROWS, MOST_CELLS / columns));
    Random random = random_stream(seed, 0);
    const uint32_t *chosen = draw_split(arena, &random, indicators->rows, rows);
    TRY(arena_check(arena, &task->error));
    *prepared = matrix_take_rows(arena, indicators, chosen, rows);
    TRY(arena_check(arena, &task->error));

    Scaling scaling;
    Pca pca;
    TRY(scaling_fit(SAMPLE_OF(*prepared), SCALE_Z, arena, &scaling, task));
    TRY(scaling_apply(&scaling, prepared, prepared, task));
    TRY(pca_fit(prepared, 1, arena, &pca, task));

    size_t negative = 0;
    for (size_t column = 0; column < columns; column++) {
        if (!(pca.feature_variances[column] > 0)) {
            return FAIL(&task->error,
                        "Feature %zu hardly varies, so it cannot be an indicator. "
                        "Leave it out with `use`.",
                        column + 1);
        }
        negative += pca.weights.values[column] < 0;
    }
    for (size_t column = 0; column < columns; column++) {
        reversed[column] = (pca.weights.values[column] < 0) != (2 * negative > columns);
        for (size_t row = 0; reversed[column] && row < rows; row++) {
            matrix_row(prepared, row)[column] *= -1;
        }
    }
    return STATUS_OK;
}

/* The mean of two estimates: the ends of the MAMBAC curve stand as the classes' sizes do, and
 * MAXEIG peaks where the classes are evenly mixed. */
static double estimate_base_rate(const Taxometric *taxometric) {
    const double *mambac = taxometric->fits[TAXOMETRIC_MAMBAC].curve;
    const double left = fmax(mambac[0], 0);
    const double right = fmax(mambac[TAXOMETRIC_POINTS - 1], 0);
    double rate = left + right > 0 ? left / (left + right) : 0.5;

    if (taxometric_methods(taxometric) > TAXOMETRIC_MAXEIG) {
        const TaxometricFit *maxeig = &taxometric->fits[TAXOMETRIC_MAXEIG];
        size_t peak = 0;
        for (size_t point = 1; point < TAXOMETRIC_POINTS; point++) {
            peak = maxeig->curve[point] > maxeig->curve[peak] ? point : peak;
        }
        rate = (rate + 1 - maxeig->places[peak]) / 2;
    }
    return round(100 * fmax(least_base_rate, fmin(rate, 1 - least_base_rate))) / 100;
}

/* For standard scores, the variance within the classes is what their means leave of 1. */
static Status measure_validity(const Matrix classes[2], Taxometric *taxometric, Task *task) {
    const size_t columns = classes[1].columns;
    SCRATCH(scratch);
    double *means = ARENA_ARRAY(scratch, double, columns);
    TRY(arena_check(scratch, &task->error));
    TRY(algebra_means(&classes[1], means, task));

    const double rate = (double)classes[1].rows / (double)taxometric->rows;
    for (size_t column = 0; column < columns; column++) {
        const double difference = means[column] / (1 - rate);
        const double within = 1 - rate * (1 - rate) * difference * difference;
        taxometric->mean_validity += difference / sqrt(fmax(within, 1e-4)) / (double)columns;
    }
    return STATUS_OK;
}

/* An indicator that is constant within the class has no correlations there. */
static Status measure_within(const Matrix *class, TaxometricWithin *within, Task *task) {
    SCRATCH(scratch);
    Matrix correlations;
    TRY(correlation_matrix(class, CORRELATION_PEARSON, scratch, &correlations, task));

    double sum = 0;
    double pairs = 0;
    within->largest = (double)NAN;
    for (size_t row = 0; row < correlations.rows; row++) {
        for (size_t column = 0; column < row; column++) {
            const double correlation = matrix_row(&correlations, row)[column];
            sum += isnan(correlation) ? 0 : correlation;
            pairs += isnan(correlation) ? 0 : 1;
            within->largest = fmax(within->largest, correlation);
        }
    }
    within->mean = sum / pairs;
    return STATUS_OK;
}

static Status fit_comparison(const Matrix *indicators, uint64_t seed, Arena *arena,
                             Comparison *comparison, Task *task) {
    Taxometric *taxometric = comparison->taxometric;
    const size_t rows = indicators->rows;
    const double columns = (double)indicators->columns;
    SCRATCH(scratch);
    double *totals = ARENA_ARRAY(scratch, double, rows);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, rows);
    TRY(arena_check(scratch, &task->error));

    for (size_t cell = 0; cell < rows * indicators->columns; cell++) {
        totals[cell / indicators->columns] += indicators->values[cell];
    }
    const double variance = algebra_dot(totals, totals, rows) / (double)rows;
    taxometric->mean_correlation = (variance - columns) / (columns * (columns - 1));
    TRY(sort_order(totals, rows, order, &task->error));

    const size_t wanted = (size_t)round(taxometric->base_rate * (double)rows);
    const size_t high = size_min(size_max(wanted, FEWEST_CLASS_ROWS), rows - FEWEST_CLASS_ROWS);
    const Matrix classes[2] = {matrix_take_rows(scratch, indicators, order, rows - high),
                               matrix_take_rows(scratch, indicators, order + rows - high, high)};
    TRY(arena_check(scratch, &task->error));
    TRY(measure_validity(classes, taxometric, task));
    TRY(measure_within(&classes[0], &taxometric->within[0], task));
    TRY(measure_within(&classes[1], &taxometric->within[1], task));

    TRY(twin_fit(SAMPLE_OF(classes[0]), random_derive(seed, 0), arena, &comparison->classes[0],
                 task));
    TRY(twin_fit(SAMPLE_OF(classes[1]), random_derive(seed, 1), arena, &comparison->classes[1],
                 task));
    return twin_fit(SAMPLE_OF(*indicators), random_derive(seed, 2), arena, &comparison->whole,
                    task);
}

static Status draw_categorical(const Comparison *comparison, uint64_t seed, Arena *arena,
                               Sample *sample, Task *task) {
    Sample classes[2];
    TRY(twin_draw(&comparison->classes[0], random_derive(seed, 0), arena, &classes[0], task));
    TRY(twin_draw(&comparison->classes[1], random_derive(seed, 1), arena, &classes[1], task));
    const Matrix low = classes[0].matrix;
    const Matrix high = classes[1].matrix;
    const Matrix both = matrix_create(arena, low.rows + high.rows, low.columns);
    TRY(arena_check(arena, &task->error));

    memcpy(both.values, low.values, low.rows * low.columns * sizeof(double));
    memcpy(matrix_row(&both, low.rows), high.values, high.rows * high.columns * sizeof(double));
    *sample = (Sample){.matrix = both};
    return STATUS_OK;
}

/* Even replicates are dimensional, and odd ones categorical. */
static Status run_sample(const void *context, size_t index, uint64_t seed, Arena *scratch,
                         void *record, Task *task) {
    const Comparison *comparison = context;
    Sample sample;
    TRY(index % 2 == 0 ? twin_draw(&comparison->whole, seed, scratch, &sample, task)
                       : draw_categorical(comparison, seed, scratch, &sample, task));
    return taxometric_curves(&sample.matrix, random_derive(seed, 2), record, task);
}

/* Welford's updates, which leave sums of squares in the deviations. */
static void collect_sample(void *context, size_t index, const void *record) {
    Taxometric *taxometric = ((Comparison *)context)->taxometric;
    const TaxometricCurves *curves = record;
    const size_t count = index / 2 + 1;

    for (size_t method = 0; method < taxometric_methods(taxometric); method++) {
        TaxometricFit *fit = &taxometric->fits[method];
        TaxometricBand *band = index % 2 == 0 ? &fit->dimensional : &fit->categorical;
        for (size_t point = 0; point < TAXOMETRIC_POINTS; point++) {
            const double value = curves->points[method][point];
            const double step = value - band->mean[point];
            band->mean[point] += step / (double)count;
            band->deviation[point] += step * (value - band->mean[point]);
        }
    }
}

/* Finishes the band, and returns the root mean square of the curve's distance from it. */
static double misfit(const double *curve, TaxometricBand *band, size_t samples) {
    double squares = 0;
    for (size_t point = 0; point < TAXOMETRIC_POINTS; point++) {
        band->deviation[point] = sqrt(band->deviation[point] / (double)samples);
        squares += real_square(curve[point] - band->mean[point]);
    }
    return sqrt(squares / TAXOMETRIC_POINTS);
}

Status taxometric_fit(const Matrix *indicators, const TaxometricOptions *options, Arena *arena,
                      Taxometric *taxometric, Task *task) {
    *taxometric = (Taxometric){.columns = indicators->columns,
                               .reversed = ARENA_ARRAY(arena, bool, indicators->columns)};
    TRY(arena_check(arena, &task->error));

    SCRATCH(scratch);
    Matrix prepared;
    TaxometricCurves curves;
    TRY(prepare(indicators, options->seed, scratch, &prepared, taxometric->reversed, task));
    TRY(taxometric_curves(&prepared, random_derive(options->seed, 1), &curves, task));
    taxometric->rows = prepared.rows;
    for (size_t method = 0; method < taxometric_methods(taxometric); method++) {
        for (size_t point = 0; point < TAXOMETRIC_POINTS; point++) {
            taxometric->fits[method].curve[point] = curves.points[method][point];
            taxometric->fits[method].places[point] =
                taxometric_place((TaxometricMethod)method, point, prepared.rows);
        }
    }
    taxometric->base_rate =
        options->base_rate > 0 ? options->base_rate : estimate_base_rate(taxometric);

    Comparison comparison = {.taxometric = taxometric};
    TRY(fit_comparison(&prepared, random_derive(options->seed, 2), scratch, &comparison, task));
    const Replicates replicates = {
        .stage = "drawing comparison data",
        .count = 2 * options->samples,
        .seed = random_derive(options->seed, 3),
        .context = &comparison,
        .run = run_sample,
        .record_size = sizeof(TaxometricCurves),
        .collect = collect_sample,
    };
    TRY(replicates_run(&replicates, task));

    for (size_t method = 0; method < taxometric_methods(taxometric); method++) {
        TaxometricFit *fit = &taxometric->fits[method];
        const double dimensional = misfit(fit->curve, &fit->dimensional, options->samples);
        const double both = dimensional + misfit(fit->curve, &fit->categorical, options->samples);
        fit->ccfi = both > 0 ? dimensional / both : 0.5;
        taxometric->ccfi += fit->ccfi / (double)taxometric_methods(taxometric);
    }
    return STATUS_OK;
}
