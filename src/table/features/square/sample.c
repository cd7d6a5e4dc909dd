/* A table of correlations as the sample that analyses read. */
#include "table/features.h"

#include "num/correlation.h"

/* The matrix's row for a column: its place among the numbers that the table was opened with. */
static Status find_row(const ColumnList *opened, const Column *column, uint32_t *row,
                       Error *error) {
    *row = 0;
    for (size_t position = 0; position < opened->count; position++) {
        if (opened->columns[position]->id == column->id && column->type == COLUMN_NUMBER) {
            return STATUS_OK;
        }
        *row += opened->columns[position]->type == COLUMN_NUMBER;
    }
    return FAIL(error,
                "%s is not one of this table's variables as it was opened. Choose among those with "
                "use.",
                column->name);
}

Status features_of_correlations(const ColumnList *opened, const ColumnList *columns,
                                ScaleKind scale, Arena *arena, Features *features, Task *task) {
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
        TRY(find_row(opened, columns->columns[index], &rows[index], &task->error));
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
