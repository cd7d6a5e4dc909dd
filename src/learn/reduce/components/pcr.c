#include "learn/reduce/pcr.h"

#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "learn/reduce/pca.h"
#include "logistic.h"
#include "num/algebra.h"
#include "num/quantile.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK_ROWS = 1024,
};

typedef struct Validation {
    const Matrix *raw;
    const double *target;
    PcrOptions options;
    uint32_t *dealt;    /* the row at place i belongs to fold i % folds */
    Matrix predictions; /* for each row, by 1, 2 ... components */
    size_t *ranks;      /* of each fold's training rows, up to the components asked for */
} Validation;

typedef struct Part {
    size_t count;
    uint32_t *rows;
    double *target;
    Matrix values;
} Part;

/* Sorting by the target first settles the order of rows whose features are the same. */
static Status deal_rows(const Validation *validation, Error *error) {
    const size_t rows = validation->raw->rows;
    TRY(sort_order(validation->target, rows, validation->dealt, error));

    size_t first_class = rows;
    while (validation->options.two_classes && first_class > 0 &&
           validation->target[validation->dealt[first_class - 1]] == 1) {
        first_class--;
    }
    Random random = random_stream(validation->options.seed, 0);
    random_shuffle(&random, validation->dealt, first_class);
    random_shuffle(&random, validation->dealt + first_class, rows - first_class);
    return STATUS_OK;
}

static Status take_part(const Validation *validation, size_t fold, bool held_out, Arena *arena,
                        Part *part, Task *task) {
    const size_t rows = validation->raw->rows;
    *part = (Part){
        .rows = ARENA_ARRAY(arena, uint32_t, rows),
        .target = ARENA_ARRAY(arena, double, rows),
    };
    TRY(arena_check(arena, &task->error));

    for (size_t place = 0; place < rows; place++) {
        if ((place % validation->options.folds == fold) == held_out) {
            part->rows[part->count] = validation->dealt[place];
            part->target[part->count++] = validation->target[validation->dealt[place]];
        }
    }
    return matrix_take_rows_large(validation->raw, part->rows, part->count, arena, &part->values,
                                  task);
}

static void fill_column(const Matrix *matrix, size_t column, double fill) {
    for (size_t row = 0; row < matrix->rows; row++) {
        double *value = matrix_row(matrix, row) + column;
        *value = isnan(*value) ? fill : *value;
    }
}

static Status fill_missing(const Matrix *training, const Matrix *held_out, bool by_median,
                           Task *task) {
    SCRATCH(scratch);
    double *known = ARENA_ARRAY(scratch, double, training->rows);
    bool *incomplete = ARENA_ARRAY(scratch, bool, training->columns);
    TRY(arena_check(scratch, &task->error));
    for (size_t row = 0; row < training->rows + held_out->rows; row++) {
        const double *values = row < training->rows ? matrix_row(training, row)
                                                    : matrix_row(held_out, row - training->rows);
        for (size_t column = 0; column < training->columns; column++) {
            incomplete[column] |= isnan(values[column]) != 0;
        }
        TRY(row % BLOCK_ROWS == 0 ? task_check(task) : STATUS_OK);
    }

    for (size_t column = 0; column < training->columns; column++) {
        if (!incomplete[column]) {
            continue;
        }
        size_t count = 0;
        double sum = 0;
        for (size_t row = 0; row < training->rows; row++) {
            known[count] = matrix_row(training, row)[column];
            sum += isnan(known[count]) ? 0 : known[count];
            count += isnan(known[count]) ? 0 : 1;
        }
        const double fill = count > 0 && by_median ? quantile_select(known, count, 0.5)
                                                   : sum / (double)size_max(count, 1);
        fill_column(training, column, fill);
        fill_column(held_out, column, fill);
        TRY(task_check(task));
    }
    return STATUS_OK;
}

/* Scores are centred and uncorrelated, so each component's slope stands whatever the others. It
 * follows from the features' products with the target, without the training rows' scores. */
static Status predict_numbers(const Part *training, const Pca *pca, const Part *held_out,
                              const Matrix *scores, const Matrix *predictions, Task *task) {
    SCRATCH(scratch);
    const Matrix products = matrix_create(scratch, 1, training->values.columns);
    const Matrix slopes = matrix_create(scratch, 1, pca->components);
    TRY(arena_check(scratch, &task->error));

    double mean = 0;
    for (size_t row = 0; row < training->count; row++) {
        mean += training->target[row] / (double)training->count;
    }
    for (size_t row = 0; row < training->count; row++) {
        const double *values = matrix_row(&training->values, row);
        const double deviation = training->target[row] - mean;
#pragma omp simd
        for (size_t column = 0; column < products.columns; column++) {
            products.values[column] += (values[column] - pca->means[column]) * deviation;
        }
        TRY(row % BLOCK_ROWS == 0 ? task_check(task) : STATUS_OK);
    }
    algebra_multiply(&products, ALGEBRA_PLAIN, &pca->weights, ALGEBRA_PLAIN, &slopes);
    for (size_t axis = 0; axis < pca->components; axis++) {
        slopes.values[axis] /= pca->variances[axis] * (double)(training->count - 1);
    }

    for (size_t row = 0; row < held_out->count; row++) {
        double prediction = mean;
        for (size_t axis = 0; axis < pca->components; axis++) {
            prediction += slopes.values[axis] * matrix_row(scores, row)[axis];
            matrix_row(predictions, held_out->rows[row])[axis] = prediction;
        }
        TRY(row % BLOCK_ROWS == 0 ? task_check(task) : STATUS_OK);
    }
    return STATUS_OK;
}

static Status find_predictors(const Part *training, const Pca *pca, Arena *arena,
                              Matrix *predictors, Task *task) {
    SCRATCH(scratch);
    Matrix scores;
    TRY(pca_project(pca, &training->values, scratch, &scores, task));
    return matrix_transpose_large(&scores, arena, predictors, task);
}

static Status predict_classes(const Part *training, const Pca *pca, const Part *held_out,
                              const Matrix *scores, const Matrix *predictions, Task *task) {
    SCRATCH(scratch);
    double *coefficients = ARENA_ARRAY(scratch, double, pca->components + 1);
    Matrix predictors;
    TRY(find_predictors(training, pca, scratch, &predictors, task));

    for (size_t count = 1; count <= pca->components; count++) {
        TRY(logistic_fit(&predictors, count, training->target, coefficients, task));
        for (size_t row = 0; row < held_out->count; row++) {
            matrix_row(predictions, held_out->rows[row])[count - 1] =
                logistic_chance(matrix_row(scores, row), count, coefficients);
        }
    }
    return STATUS_OK;
}

static Status run_fold(void *context, size_t fold, Task *task) {
    const Validation *validation = context;
    const PcrOptions *options = &validation->options;
    SCRATCH(scratch);
    Part training;
    Part held_out;
    TRY(take_part(validation, fold, false, scratch, &training, task));
    TRY(take_part(validation, fold, true, scratch, &held_out, task));
    TRY(fill_missing(&training.values, &held_out.values, options->fills_median, task));

    Transform transform;
    TRY(transform_fit(&training.values, options->transform, scratch, &transform, task));
    TRY(transform_apply(&transform, &held_out.values, task));
    Scaling scaling;
    TRY(scaling_fit(SAMPLE_OF(training.values), options->scale, scratch, &scaling, task));
    TRY(scaling_apply(&scaling, &training.values, &training.values, task));
    TRY(scaling_apply(&scaling, &held_out.values, &held_out.values, task));

    Pca pca;
    TRY(pca_fit(&training.values, validation->predictions.columns, scratch, &pca, task));
    Matrix scores;
    TRY(pca_project(&pca, &held_out.values, scratch, &scores, task));
    validation->ranks[fold] = pca.components;

    const Matrix *predictions = &validation->predictions;
    return options->two_classes
               ? predict_classes(&training, &pca, &held_out, &scores, predictions, task)
               : predict_numbers(&training, &pca, &held_out, &scores, predictions, task);
}

static Status score(const Validation *validation, size_t count, Arena *arena, Pcr *pcr,
                    Task *task) {
    Error *error = &task->error;
    const size_t rows = validation->raw->rows;
    double *r2 = ARENA_ARRAY(arena, double, count);
    double *mae = ARENA_ARRAY(arena, double, count);
    double *accuracy = ARENA_ARRAY(arena, double, count);
    TRY(arena_check(arena, error));

    double mean = 0;
    for (size_t place = 0; place < rows; place++) {
        mean += validation->target[validation->dealt[place]] / (double)rows;
    }
    double total_squares = 0;
    for (size_t place = 0; place < rows; place++) {
        const double actual = validation->target[validation->dealt[place]];
        const double *predicted = matrix_row(&validation->predictions, validation->dealt[place]);
        total_squares += (actual - mean) * (actual - mean);
        for (size_t model = 0; model < count; model++) {
            r2[model] += (actual - predicted[model]) * (actual - predicted[model]);
            mae[model] += fabs(actual - predicted[model]);
            accuracy[model] += (predicted[model] > 0.5) == (actual == 1);
        }
        TRY(place % BLOCK_ROWS == 0 ? task_check(task) : STATUS_OK);
    }

    const bool two_classes = validation->options.two_classes;
    const double *merits = two_classes ? accuracy : r2;
    size_t best = 0;
    for (size_t model = 0; model < count; model++) {
        r2[model] = 1 - r2[model] / total_squares;
        mae[model] /= (double)rows;
        accuracy[model] /= (double)rows;
        best = merits[model] > merits[best] + 1e-12 ? model : best;
    }
    if (!isfinite(r2[best])) {
        return FAIL(error, "The target's values are too large or too small to be squared. Rescale "
                           "it with let.");
    }
    *pcr = (Pcr){count,    r2,
                 mae,      two_classes ? accuracy : NULL,
                 best + 1, matrix_take_column(arena, &validation->predictions, best)};
    return arena_check(arena, error);
}

Status pcr_fit(const Matrix *raw, const double *target, PcrOptions options, Arena *arena, Pcr *pcr,
               Task *task) {
    size_t count = size_min(options.most_components, size_min(raw->columns, raw->rows));
    const double copies = (double)size_min(task->threads, options.folds);
    const size_t per_fold = raw->columns + (options.two_classes ? 2 * count : count / 2);
    TRY(memory_require((double)raw->rows * ((double)count + copies * (double)per_fold) *
                           sizeof(double),
                       "Cross-validation",
                       "Choose fewer features with use, or fewer threads with set.", &task->error));

    SCRATCH(scratch);
    Validation validation = {
        .raw = raw,
        .target = target,
        .options = options,
        .dealt = ARENA_ARRAY(scratch, uint32_t, raw->rows),
        .predictions = matrix_create(scratch, raw->rows, count),
        .ranks = ARENA_ARRAY(scratch, size_t, options.folds),
    };
    TRY(arena_check(scratch, &task->error));
    TRY(deal_rows(&validation, &task->error));

    /* All folds keep as many components as the poorest has, just as if that had been asked for. */
    for (bool alike = false; !alike && count > 0;) {
        validation.predictions.columns = count;
        TRY(parallel_each_staged(task, "cross-validating", options.folds, run_fold, &validation));
        alike = true;
        for (size_t fold = 0; fold < options.folds; fold++) {
            count = size_min(count, validation.ranks[fold]);
            alike &= validation.ranks[fold] == validation.ranks[0];
        }
    }
    if (count == 0) {
        return FAIL(&task->error, "Without the rows of one fold the features do not vary, so there "
                                  "is nothing to regress on. It takes more rows that differ.");
    }
    return score(&validation, count, arena, pcr, task);
}
