#include "table/features/distances.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "num/distinct.h"

#include <stdlib.h>
#include <string.h>

typedef struct NamedRow {
    const char *name;
    uint32_t position;
} NamedRow;

static const char *const cure = "Undo the change, or open the file again.";

Status distances_columns(const Table *table, Arena *arena, ColumnList *columns, Error *error) {
    const Column **found = ARENA_ARRAY(arena, const Column *, table->rows);
    TRY(arena_check(arena, error));

    size_t count = 0;
    for (size_t position = 0; position < table->column_count && count < table->rows; position++) {
        if (table->columns[position]->type == COLUMN_NUMBER) {
            found[count++] = table->columns[position];
        }
    }
    if (count < table->rows) {
        return FAIL(error,
                    "This table of distances has lost a column. %s To leave rows out, use filter.",
                    cure);
    }
    *columns = (ColumnList){count, found};
    return STATUS_OK;
}

static int compare_names(const void *first, const void *second) {
    return strcmp(((const NamedRow *)first)->name, ((const NamedRow *)second)->name);
}

static Status order_rows(const ColumnList *columns, RowSet rows, uint32_t *order, Error *error) {
    SCRATCH(scratch);
    NamedRow *named = ARENA_ARRAY(scratch, NamedRow, rows.count);
    TRY(arena_check(scratch, error));
    for (size_t index = 0; index < rows.count; index++) {
        named[index] = (NamedRow){columns->columns[rows.rows[index]]->name, rows.rows[index]};
    }
    qsort(named, rows.count, sizeof *named, compare_names);
    for (size_t index = 0; index < rows.count; index++) {
        order[index] = named[index].position;
    }
    return STATUS_OK;
}

static Status gather_row(void *context, size_t row, Task *task) {
    const Features *features = context;
    const Column *const *columns = features->columns.columns;
    double *distances = matrix_row(&features->sample.matrix, row);

    for (size_t other = 0; other < features->columns.count; other++) {
        const double distance = columns[row]->numbers[features->rows[other]];
        if (!(distance >= 0) || distance != columns[other]->numbers[features->rows[row]] ||
            (other == row && distance > 0)) {
            return FAIL(&task->error, "The cell of %s and %s no longer holds a distance. %s",
                        columns[row]->name, columns[other]->name, cure);
        }
        distances[other] = distance;
    }
    return STATUS_OK;
}

Status distances_build(const ColumnList *columns, RowSet rows, Arena *arena, Features *features,
                       Task *task) {
    if (rows.count < 2) {
        return FAIL(&task->error, "An analysis needs at least 2 rows. Keep more with filter.");
    }
    TRY(memory_require((double)rows.count * (double)rows.count * sizeof(double),
                       "The matrix of distances", "Keep fewer rows with filter.", &task->error));
    uint32_t *order = ARENA_ARRAY(arena, uint32_t, rows.count);
    const Column **kept = ARENA_ARRAY(arena, const Column *, rows.count);
    Summary *extents = ARENA_ARRAY(arena, Summary, rows.count);
    *features = (Features){
        .arena = arena,
        .columns = {rows.count, kept},
        .sample = {matrix_create(arena, rows.count, rows.count), .holds = HOLDS_DISTANCES},
        .rows = order,
        .extents = extents,
    };
    TRY(arena_check(arena, &task->error));

    TRY(order_rows(columns, rows, order, &task->error));
    for (size_t row = 0; row < rows.count; row++) {
        TRY(task_check(task));
        kept[row] = columns->columns[order[row]];
        extents[row] = summary_extent(kept[row], rows);
    }
    features->names = column_list_names(arena, &features->columns);
    TRY(parallel_each(task, rows.count, gather_row, features));
    TRY(scaling_fit(&features->sample, SCALE_NONE, arena, &features->scaling, task));

    SCRATCH(scratch);
    Distinct distinct;
    TRY(distinct_find(&features->sample.matrix, scratch, &distinct, task));
    features->distinct_rows = distinct.matrix.rows;
    return arena_check(arena, &task->error);
}
