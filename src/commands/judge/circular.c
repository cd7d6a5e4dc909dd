#include "commands/circular.h"

#include "learn/judge/collinearity.h"

#include <string.h>

/* An ID only says which rows to change, so it ties no two columns together. */
static bool is_an_id(const State *state, ColumnId id) {
    const Column *column = state_find_variable(state, id);
    return column != NULL && column->type == COLUMN_ID;
}

static bool shares_a_source(const State *state, const Column *column, const Lineage *lineage) {
    for (size_t index = 0; column->lineage != NULL && index < column->lineage->count; index++) {
        const ColumnId id = column->lineage->ids[index];
        if (lineage_holds(lineage, id) && !is_an_id(state, id)) {
            return true;
        }
    }
    return false;
}

const char *circular_by_lineage(Call *call, const Column *column, const ColumnList *features,
                                const Lineage *lineage) {
    if (column_list_holds(features, column)) {
        return "was among the features";
    }
    for (size_t index = 0; column->type != COLUMN_ID && index < features->count; index++) {
        if (lineage_holds(features->columns[index]->lineage, column->id)) {
            return arena_format(call->arena, "went into the feature %s",
                                mention_column(call->arena, features->columns[index]));
        }
    }
    return shares_a_source(call->state, column, lineage)
               ? "was made from the features, or from what went into them"
               : NULL;
}

const char *circular_with_groups(Call *call, const Judged *judged, const Column *column) {
    const Column *labels = judged->column;
    if (column->id == labels->id) {
        return "is the grouping itself";
    }
    if (lineage_holds(column->lineage, labels->id)) {
        return "was made from the grouping";
    }
    if (judged->result != NULL) {
        return circular_by_lineage(call, column, &judged->result->space.features->columns,
                                   labels->lineage);
    }
    if (lineage_holds(labels->lineage, column->id)) {
        return "went into the grouping";
    }
    return shares_a_source(call->state, column, labels->lineage)
               ? "was made from what went into the grouping"
               : NULL;
}

static bool is_complete(const Sample *sample, size_t row) {
    const double *values = matrix_row(&sample->matrix, row);
    for (size_t column = 0; sample->has_missing && column < sample->matrix.columns; column++) {
        if (isnan(values[column])) {
            return false;
        }
    }
    return true;
}

/* The features with the column after them, in the rows where all have a value. */
static Status join_column(const Features *features, const Column *column, Arena *arena,
                          Matrix *joined, Task *task) {
    const size_t count = features->sample.matrix.columns;
    *joined = matrix_create(arena, features->sample.matrix.rows, count + 1);
    TRY(arena_check(arena, &task->error));
    joined->rows = 0;

    for (size_t row = 0; row < features->sample.matrix.rows; row++) {
        TRY(task_check(task));
        if (!column_is_missing(column, features->rows[row]) &&
            is_complete(&features->sample, row)) {
            double *values = matrix_row(joined, joined->rows++);
            memcpy(values, matrix_row(&features->sample.matrix, row), count * sizeof *values);
            values[count] = column->numbers[features->rows[row]];
        }
    }
    return STATUS_OK;
}

/* Whether a weighted sum of the features gives the column, as it does a total of them. */
static Status is_determined(const Features *features, const Column *column, bool *determined,
                            Task *task) {
    const size_t count = features->sample.matrix.columns;
    *determined = false;
    if (column->numbers == NULL || count > COLLINEARITY_MOST_PREDICTORS) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    Matrix joined;
    TRY(join_column(features, column, scratch, &joined, task));
    return collinearity_of_last(&joined, determined, task);
}

Status circular_check(Call *call, const Judged *judged, const Column *column, const char **reason) {
    *reason = circular_with_groups(call, judged, column);
    if (*reason != NULL || judged->result == NULL) {
        return STATUS_OK;
    }
    bool determined;
    TRY(is_determined(judged->result->space.features, column, &determined, call->task));
    *reason = determined ? "was made from the features, or can be worked out from them" : NULL;
    return STATUS_OK;
}
