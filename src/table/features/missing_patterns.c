/* A row's pattern is known by a hash: the sum of a random number for each column that it lacks. */
#include "table/features/missing_patterns.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"

enum {
    BLOCK_ROWS = 4096,
};

typedef struct Hashing {
    const ColumnList *columns;
    RowSet rows;
    uint64_t *keys;
} Hashing;

static Status hash_rows(void *context, size_t begin, size_t end, Task *task) {
    const Hashing *hashing = context;
    for (size_t position = 0; position < hashing->columns->count; position++) {
        const Column *column = hashing->columns->columns[position];
        const uint64_t mark = random_derive(0, position);
        for (size_t index = begin; index < end; index++) {
            hashing->keys[index] += column_is_missing(column, hashing->rows.rows[index]) ? mark : 0;
        }
    }
    return task_check(task);
}

static ColumnList missing_in_row(const ColumnList *columns, size_t row, Arena *arena) {
    const Column **missing = NULL;
    size_t count = 0;
    for (size_t position = 0; position < columns->count; position++) {
        if (column_is_missing(columns->columns[position], row)) {
            ARENA_APPEND(arena, missing, count, columns->columns[position]);
        }
    }
    return (ColumnList){count, missing};
}

Status missing_patterns_find(const ColumnList *columns, RowSet rows, const Weighting *weighting,
                             size_t most, Arena *arena, MissingPatterns *patterns, Task *task) {
    SCRATCH(scratch);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * rows.count);
    uint32_t *sorted = ARENA_ARRAY(scratch, uint32_t, 2 * rows.count);
    double *sizes = ARENA_ARRAY(scratch, double, rows.count);
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_blocks(task, rows.count, BLOCK_ROWS, hash_rows, &(Hashing){columns, rows, keys}));
    memcpy(sorted, rows.rows, rows.count * sizeof *sorted);
    sort_pairs(keys, sorted, rows.count, keys + rows.count, sorted + rows.count);

    /* One row of each pattern moves to the front. */
    *patterns = (MissingPatterns){0};
    for (size_t index = 0; index < rows.count; index++) {
        const size_t repeats = weights_repeats(weighting, sorted[index]);
        if (index == 0 || keys[index] != keys[index - 1]) {
            sorted[patterns->count++] = sorted[index];
        }
        sizes[patterns->count - 1] += (double)repeats;
        patterns->rows += repeats;
        patterns->complete += keys[index] == 0 ? repeats : 0;
    }

    uint32_t *order = sorted + rows.count;
    TRY(sort_order_falling(sizes, patterns->count, order, &task->error));
    patterns->listed = size_min(most, patterns->count);
    patterns->commonest = ARENA_ARRAY(arena, MissingPattern, patterns->listed);
    for (size_t rank = 0; patterns->commonest != NULL && rank < patterns->listed; rank++) {
        patterns->commonest[rank] = (MissingPattern){
            (size_t)sizes[order[rank]], missing_in_row(columns, sorted[order[rank]], arena)};
    }
    return arena_check(arena, &task->error);
}
