/* Moving cells without changing them. */
#include "table/reshape.h"

#include "base/macros.h"
#include "base/parallel.h"

enum {
    TILE = 32,
};

/* Only the texts that are taken stay among the levels. */
static void take_texts(const Column *source, const uint32_t *rows, Arena *arena, Column *column) {
    SCRATCH(scratch);
    uint32_t *new_codes = ARENA_ARRAY(scratch, uint32_t, source->level_count);
    uint32_t *codes = ARENA_ARRAY(arena, uint32_t, column->rows);
    const char **levels =
        ARENA_ARRAY(arena, const char *, size_min(source->level_count, column->rows + 1));
    if (new_codes == NULL || codes == NULL || levels == NULL) {
        arena_adopt(arena, scratch);
        return;
    }
    levels[0] = "";
    column->level_count = 1;
    for (size_t row = 0; row < column->rows; row++) {
        const uint32_t code = rows[row] != RESHAPE_NO_ROW ? source->codes[rows[row]] : 0;
        if (code != 0 && new_codes[code] == 0) {
            new_codes[code] = (uint32_t)column->level_count;
            levels[column->level_count++] = source->levels[code];
        }
        codes[row] = new_codes[code];
    }
    column->codes = codes;
    column->levels = levels;
}

static void take_numbers(const Column *source, const uint32_t *rows, double absent, Arena *arena,
                         Column *column) {
    double *numbers = ARENA_ARRAY(arena, double, column->rows);
    for (size_t row = 0; numbers != NULL && row < column->rows; row++) {
        numbers[row] = rows[row] != RESHAPE_NO_ROW ? source->numbers[rows[row]] : absent;
    }
    column->numbers = numbers;
}

Column *reshape_take(const Column *source, const uint32_t *rows, size_t count, double absent,
                     Arena *arena) {
    Column *column = column_derive(arena, source);
    if (column == NULL) {
        return NULL;
    }
    column->rows = count;
    column->id = column->variable = 0;
    column->lineage = NULL;
    column->strays = (Strays){0};
    if (source->numbers != NULL) {
        take_numbers(source, rows, absent, arena, column);
    } else {
        take_texts(source, rows, arena, column);
    }
    return arena->refused_size == 0 ? column : NULL;
}

typedef struct Transposition {
    const ColumnList *sources;
    RowSet rows;
    double *numbers;
} Transposition;

static Status transpose_rows(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Transposition *job = context;
    const size_t width = job->sources->count;
    for (size_t source = 0; source < width; source++) {
        const double *numbers = job->sources->columns[source]->numbers;
        for (size_t index = begin; index < end; index++) {
            job->numbers[index * width + source] = numbers[job->rows.rows[index]];
        }
    }
    return STATUS_OK;
}

Status reshape_transpose(const ColumnList *sources, RowSet rows, Arena *arena,
                         const double **numbers, Task *task) {
    Transposition job = {sources, rows, ARENA_ARRAY(arena, double, rows.count * sources->count)};
    TRY(arena_check(arena, &task->error));
    *numbers = job.numbers;
    return parallel_blocks_staged(task, "transposing", rows.count, TILE, transpose_rows, &job);
}
