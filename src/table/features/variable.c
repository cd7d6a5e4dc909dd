#include "table/features/variable.h"

#include "base/parallel.h"
#include "base/sort.h"

typedef struct Spreads {
    const ColumnList *columns;
    RowSet rows;
    const Preparation *preparation;
    double *deviations; /* NaN for a column that has none */
} Spreads;

static Status take_logarithms(const Column *column, RowSet rows, Arena *arena,
                              const Column **logged, Task *task) {
    const Matrix all = matrix_create(arena, column->rows, 1);
    *logged = column_of_numbers(arena, column->name, all.values, column->rows);
    TRY(arena_check(arena, &task->error));

    for (size_t row = 0; row < all.rows; row++) {
        all.values[row] = NAN;
    }
    for (size_t index = 0; index < rows.count; index++) {
        all.values[rows.rows[index]] = column->numbers[rows.rows[index]];
    }
    Transform transform;
    return transform_fit(&all, TRANSFORM_LOG, arena, &transform, task);
}

static Status measure_spread(void *context, size_t index, Task *task) {
    const Spreads *spreads = context;
    const Preparation *preparation = spreads->preparation;
    const Column *column = spreads->columns->columns[index];
    spreads->deviations[index] = NAN;
    if (features_is_nominal(preparation, column)) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    if (preparation->transform == TRANSFORM_LOG) {
        TRY(take_logarithms(column, spreads->rows, scratch, &column, task));
    }
    if (preparation->weighting.column == NULL) {
        spreads->deviations[index] = summary_of(column, spreads->rows).sd;
        return STATUS_OK;
    }
    Observed observed;
    TRY(weights_observe(&preparation->weighting, column, spreads->rows, scratch, &observed,
                        &task->error));
    spreads->deviations[index] = observed_sd(&observed);
    return STATUS_OK;
}

Status variable_columns(const ColumnList *columns, RowSet rows, const Preparation *preparation,
                        size_t count, Arena *arena, ColumnList *kept, Task *task) {
    SCRATCH(scratch);
    Spreads spreads = {columns, rows, preparation, ARENA_ARRAY(scratch, double, columns->count)};
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, columns->count);
    bool *is_top = ARENA_ARRAY(scratch, bool, columns->count);
    const Column **chosen = ARENA_ARRAY(arena, const Column *, columns->count);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    TRY(weights_select_rows(&preparation->weighting, rows, scratch, &spreads.rows, &task->error));
    TRY(parallel_each_staged(task, "comparing variances", columns->count, measure_spread,
                             &spreads));
    TRY(sort_order_falling(spreads.deviations, columns->count, order, &task->error));
    for (size_t rank = 0; rank < count && rank < columns->count; rank++) {
        is_top[order[rank]] = true;
    }

    *kept = (ColumnList){0, chosen};
    for (size_t index = 0; index < columns->count; index++) {
        if (is_top[index] || features_is_nominal(preparation, columns->columns[index])) {
            chosen[kept->count++] = columns->columns[index];
        }
    }
    return STATUS_OK;
}
