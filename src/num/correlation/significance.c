#include "num/significance.h"

#include "base/elementary.h"
#include "base/sort.h"
#include "num/algebra.h"
#include "num/distribution.h"

#include <math.h>

Significance significance_by_variance(double correlation, double variance) {
    if (!(variance > 0)) {
        return (Significance){(double)NAN, (double)NAN, (double)NAN};
    }
    /* tanh(z + margin), by the addition theorem. */
    const double margin = real_tanh(DISTRIBUTION_NORMAL_975 * sqrt(variance));
    return (Significance){
        .low = (correlation - margin) / (1 - correlation * margin),
        .high = (correlation + margin) / (1 + correlation * margin),
        .p = 2 * distribution_normal_below(-fabs(real_atanh(correlation)) / sqrt(variance)),
    };
}

Significance significance_of(double correlation, double size, CorrelationMethod method) {
    const double square = fmin(correlation * correlation, 1);
    const double variance = (method == CORRELATION_SPEARMAN ? 1 + square / 2 : 1) / (size - 3);
    Significance test = significance_by_variance(correlation, size > 3 ? variance : (double)NAN);
    if (size > 2) {
        test.p =
            square < 1 ? distribution_f_above((size - 2) * square / (1 - square), 1, size - 2) : 0;
    }
    return test;
}

/* For each pair, the sum over its rows of the weights, or of their squares. */
static Status sum_shared(const Sample *sample, bool squared, Arena *arena, Matrix *sums,
                         Task *task) {
    const Matrix *matrix = &sample->matrix;
    SCRATCH(scratch);
    const Matrix present = matrix_create(scratch, matrix->rows, matrix->columns);
    TRY(arena_check(scratch, &task->error));
    for (size_t row = 0; row < matrix->rows; row++) {
        const double weight = sample_weight(sample, row);
        const double root = squared ? weight : sqrt(weight);
        for (size_t column = 0; column < matrix->columns; column++) {
            matrix_row(&present, row)[column] = isnan(matrix_row(matrix, row)[column]) ? 0 : root;
        }
        TRY(task_check(task));
    }
    return algebra_gram(&present, NULL, arena, sums, task);
}

Status significance_pair_sizes(const Sample *sample, Arena *arena, Matrix *sizes, Task *task) {
    const size_t count = sample->matrix.columns;
    if (!sample->has_missing) {
        const double size = sample_effective_size(sample);
        *sizes = matrix_create(arena, count, count);
        TRY(arena_check(arena, &task->error));
        for (size_t cell = 0; cell < count * count; cell++) {
            sizes->values[cell] = size;
        }
        return STATUS_OK;
    }

    TRY(sum_shared(sample, false, arena, sizes, task));
    SCRATCH(scratch);
    const bool is_sampled = sample->weights != NULL && !sample_is_counted(sample);
    Matrix squares = {0};
    TRY(is_sampled ? sum_shared(sample, true, scratch, &squares, task) : STATUS_OK);
    for (size_t cell = 0; cell < count * count; cell++) {
        const double sum = sizes->values[cell];
        sizes->values[cell] = is_sampled && sum > 0 ? sum * sum / squares.values[cell] : round(sum);
    }
    return STATUS_OK;
}

Status significance_holm(double *p, size_t count, Error *error) {
    SCRATCH(scratch);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, count);
    TRY(arena_check(scratch, error));
    TRY(sort_order(p, count, order, error));

    size_t tests = 0;
    while (tests < count && !isnan(p[order[tests]])) {
        tests++;
    }
    double highest = 0;
    for (size_t place = 0; place < tests; place++) {
        highest = fmax(highest, (double)(tests - place) * p[order[place]]);
        p[order[place]] = fmin(highest, 1);
    }
    return STATUS_OK;
}
