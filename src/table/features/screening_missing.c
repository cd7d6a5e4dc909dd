/* Refusals and missing values: the second half of table/features/screening.h. */
#include "table/features/screening.h"

#include "base/macros.h"
#include "base/sort.h"

Suspects screening_refusals(const ColumnList *columns, RowSet rows, Arena *arena) {
    Suspects suspects = {0};
    for (size_t index = 0; index < columns->count; index++) {
        const MissingCodes codes = missing_codes_labelled(columns->columns[index], rows);
        if (codes.count > 0) {
            ARENA_APPEND(arena, suspects.items, suspects.count,
                         (Suspect){columns->columns[index], codes});
        }
    }
    return suspects;
}

/* Fills `complete[j]` with the rows that are complete once the first j columns of `order` are gone.
 */
static Status count_complete(const ColumnList *columns, const uint32_t *order, RowSet rows,
                             size_t *complete, size_t *answered, Task *task) {
    SCRATCH(scratch);
    uint32_t *needed = ARENA_ARRAY(scratch, uint32_t, rows.count);
    bool *has_value = ARENA_ARRAY(scratch, bool, rows.count);
    TRY(arena_check(scratch, &task->error));
    for (uint32_t place = 0; place < columns->count; place++) {
        const Column *column = columns->columns[order[place]];
        for (size_t index = 0; index < rows.count; index++) {
            const bool missing = column_is_missing(column, rows.rows[index]);
            needed[index] = missing ? place + 1 : needed[index];
            has_value[index] |= !missing;
        }
        TRY(task_check(task));
    }

    for (size_t index = 0; index < rows.count; index++) {
        complete[needed[index]]++;
        *answered += has_value[index];
    }
    for (size_t place = 1; place <= columns->count; place++) {
        complete[place] += complete[place - 1];
    }
    return STATUS_OK;
}

/* Leaves out up to a third of the columns if that completes four rows in five. Otherwise the rest
 * must be filled in, and only the columns that are mostly missing go. */
static size_t choose_sparse(const size_t *complete, const double *present, const uint32_t *order,
                            size_t count, Rescue *rescue) {
    for (size_t gone = 1; gone <= size_blocks(count, 3) && gone < count; gone++) {
        if (5 * complete[gone] >= 4 * rescue->answered) {
            return gone;
        }
    }
    size_t gone = 0;
    while (gone < count && 2 * present[order[gone]] < (double)rescue->answered) {
        gone++;
    }
    gone = gone + 2 <= count ? gone : 0;
    rescue->needs_filling = 5 * complete[gone] < 4 * rescue->answered;
    return gone;
}

Status screening_rescue(const ColumnList *columns, RowSet rows, Arena *arena, Rescue *rescue,
                        Task *task) {
    const size_t count = columns->count;
    SCRATCH(scratch);
    double *present = ARENA_ARRAY(scratch, double, count);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, count);
    size_t *complete = ARENA_ARRAY(scratch, size_t, count + 1);
    bool *goes = ARENA_ARRAY(scratch, bool, count);
    const Column **sorted = ARENA_ARRAY(arena, const Column *, count);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    *rescue = (Rescue){0};
    for (size_t index = 0; index < count; index++) {
        present[index] = (double)summary_extent(columns->columns[index], rows).count;
    }
    TRY(sort_order(present, count, order, &task->error));
    TRY(count_complete(columns, order, rows, complete, &rescue->answered, task));
    rescue->complete = complete[0];

    const size_t gone = choose_sparse(complete, present, order, count, rescue);
    for (size_t place = 0; place < gone; place++) {
        sorted[place] = columns->columns[order[place]];
        goes[order[place]] = true;
    }
    for (size_t index = 0, place = gone; index < count; index++) {
        if (!goes[index]) {
            sorted[place++] = columns->columns[index];
        }
    }
    rescue->sparse = (ColumnList){gone, sorted};
    rescue->kept = (ColumnList){count - gone, sorted + gone};
    return STATUS_OK;
}
