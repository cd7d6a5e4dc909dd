/* A table of correlations as the sample that analyses read. */
#include "table/features.h"

#include "num/correlation.h"

/* The matrix's row for a column: its place among the table's columns of numbers. */
static Status find_row(const Table *table, const Column *column, uint32_t *row, Error *error) {
    *row = 0;
    for (size_t position = 0; position < table->column_count; position++) {
        if (table->columns[position] == column && column->type == COLUMN_NUMBER &&
            *row < table->rows) {
            return STATUS_OK;
        }
        *row += table->columns[position]->type == COLUMN_NUMBER;
    }
    return FAIL(error,
                "%s is not one of the variables that this table correlates. Choose among "
                "those with use.",
                column->name);
}

Status features_of_correlations(const Table *table, const ColumnList *columns, ScaleKind scale,
                                Arena *arena, Features *features, Task *task) {
    const size_t count = columns->count;
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, count);
    Summary *extents = ARENA_ARRAY(arena, Summary, count);
    *features = (Features){
        .arena = arena,
        .columns = *columns,
        .names = column_list_names(arena, columns),
        .sample = {.matrix = matrix_create(arena, count, count), .holds = HOLDS_CORRELATIONS},
        .rows = rows,
        .extents = extents,
        .distinct_rows = count,
    };
    TRY(arena_check(arena, &task->error));

    const Matrix *matrix = &features->sample.matrix;
    for (size_t index = 0; index < count; index++) {
        TRY(find_row(table, columns->columns[index], &rows[index], &task->error));
    }
    for (size_t row = 0; row < count; row++) {
        for (size_t column = 0; column < count; column++) {
            matrix_row(matrix, row)[column] = columns->columns[row]->numbers[rows[column]];
        }
        extents[row] = summary_extent(columns->columns[row], (RowSet){1, &rows[row]});
    }

    TRY(scaling_fit(&features->sample, SCALE_NONE, arena, &features->scaling, task));
    if (scale == SCALE_AUTO || scale == SCALE_Z) {
        correlation_from_covariance(matrix);
        features->scaling.kind = SCALE_Z;
    }
    return STATUS_OK;
}
