#include "circular.h"

#include "num/algebra.h"
#include "num/correlation.h"

#include <string.h>

enum {
    ROWS_PER_FEATURE = 3,
    MOST_FEATURES = 1000,
};

static const double determined_share = 0.99;
static const double ridge = 1e-8;

/* A renamed column is still the same column. */
static bool is_among(const Column *column, const Column *const *columns, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (columns[index]->numbers == column->numbers && columns[index]->codes == column->codes) {
            return true;
        }
    }
    return false;
}

static bool share_a_column(const ColumnList *first, const ColumnList *second) {
    for (size_t index = 0; index < first->count; index++) {
        if (is_among(first->columns[index], second->columns, second->count)) {
            return true;
        }
    }
    return false;
}

/* The features with the column after them, in the rows where it has a value. */
static Status join_column(const Features *features, const Column *column, Arena *arena,
                          Matrix *joined, Task *task) {
    const size_t count = features->matrix.columns;
    *joined = matrix_create(arena, features->matrix.rows, count + 1);
    TRY(arena_check(arena, &task->error));
    joined->rows = 0;

    for (size_t row = 0; row < features->matrix.rows; row++) {
        TRY(task_check(task));
        if (!column_is_missing(column, features->rows[row])) {
            double *values = matrix_row(joined, joined->rows++);
            memcpy(values, matrix_row(&features->matrix, row), count * sizeof *values);
            values[count] = column->numbers[features->rows[row]];
        }
    }
    return STATUS_OK;
}

/* Whether a weighted sum of the features gives the column, as it does a total of them. The last
 * pivot of the correlations' Cholesky factor is the root of the share that they leave unexplained.
 */
static Status is_determined(const Features *features, const Column *column, bool *determined,
                            Task *task) {
    const size_t count = features->matrix.columns;
    *determined = false;
    if (column->numbers == NULL || count > MOST_FEATURES) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    Matrix joined;
    TRY(join_column(features, column, scratch, &joined, task));
    if (joined.rows < ROWS_PER_FEATURE * joined.columns) {
        return STATUS_OK;
    }

    Matrix correlations;
    TRY(algebra_covariance(&joined, NULL, scratch, &correlations, task));
    correlation_from_covariance(&correlations);
    for (size_t cell = 0; cell < joined.columns * joined.columns; cell++) {
        double *value = &correlations.values[cell];
        *value = cell % (joined.columns + 1) == 0 ? 1 + ridge : isfinite(*value) ? *value : 0;
    }
    *determined = algebra_cholesky(&correlations) &&
                  pow(matrix_row(&correlations, count)[count], 2) <= 1 - determined_share;
    return STATUS_OK;
}

Status circular_check(Call *call, const Judged *judged, const Column *column, const char **reason) {
    const Result *result = judged->result;
    *reason = is_among(column, &judged->column, 1) ? "is the grouping itself" : NULL;
    if (*reason != NULL || result == NULL) {
        return STATUS_OK;
    }

    const Features *features = result->space.features;
    if (is_among(column, features->columns.columns, features->columns.count) ||
        is_among(column, result->read, result->read_count)) {
        *reason = "was among the features";
        return STATUS_OK;
    }

    const Result *owner = results_owner(call->state, column);
    bool derived = owner != NULL && owner->space.features != NULL &&
                   share_a_column(&owner->space.features->columns, &features->columns);
    if (!derived) {
        TRY(is_determined(features, column, &derived, call->task));
    }
    *reason = derived ? "was made from the features, or can be worked out from them" : NULL;
    return STATUS_OK;
}
