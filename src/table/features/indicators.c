#include "table/features/indicators.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/groups.h"

#include <string.h>

const Column *indicators_make(const Column *source, const char *value, Arena *arena) {
    double *numbers = ARENA_ARRAY(arena, double, source->rows);
    if (numbers == NULL) {
        return NULL;
    }
    const uint32_t code = column_code(source, value);

    for (size_t row = 0; row < source->rows; row++) {
        numbers[row] = source->codes[row] != 0 ? (double)(source->codes[row] == code) : (double)NAN;
    }
    const char *name = arena_format(arena, "%s=%s", source->name, value);
    Column *indicator = column_of_numbers(arena, name, numbers, source->rows);
    if (indicator != NULL) {
        indicator->id = source->id;
        indicator->variable = source->variable;
        indicator->lineage = source->lineage;
        indicator->level = arena_text(arena, value);
        arena_hold(arena, source->arena);
    }
    return indicator;
}

const Column *indicators_find(const Table *table, const char *name, Arena *arena) {
    for (size_t position = 0; position < table->column_count; position++) {
        const Column *column = table->columns[position];
        const size_t length = strlen(column->name);
        if (column->numbers == NULL && text_starts_with(name, column->name) &&
            name[length] == '=') {
            return indicators_make(column, name + length + 1, arena);
        }
    }
    return NULL;
}

static Status find_values(const Column *column, RowSet rows, Arena *arena, Groups *groups,
                          Error *error) {
    TRY(groups_build(column, rows, arena, groups, error));
    if (groups->count == 0 || groups->count > INDICATORS_MOST_VALUES) {
        return FAIL(error,
                    "%s has %s different values, and a column of categories needs from 1 to %d. "
                    "Leave it out.",
                    column->name, number_grouped(groups->count).text, INDICATORS_MOST_VALUES);
    }
    return memory_require((double)groups->count * (double)(column->rows * sizeof(double)),
                          "Turning categories into numbers",
                          "Leave out the text columns with the most values.", error);
}

Status indicators_expand(const ColumnList *columns, RowSet rows, Arena *arena, ColumnList *numeric,
                         Error *error) {
    const Column **expanded = NULL;
    size_t count = 0;

    for (size_t position = 0; position < columns->count; position++) {
        const Column *column = columns->columns[position];
        SCRATCH(scratch);
        Groups groups = {.count = 1};
        if (column->numbers == NULL) {
            TRY(find_values(column, rows, scratch, &groups, error));
        }
        for (size_t group = 0; group < groups.count; group++) {
            const Column *made = column->numbers != NULL
                                     ? column
                                     : indicators_make(column, groups.names[group], arena);
            ARENA_APPEND(arena, expanded, count, made);
        }
        TRY(arena_check(arena, error));
    }
    *numeric = (ColumnList){count, expanded};
    return STATUS_OK;
}
