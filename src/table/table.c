#include "table/table.h"

#include "base/text.h"
#include "table/names.h"

enum {
    LISTED_NAMES = 6,
};

size_t table_position(const Table *table, const char *name) {
    size_t position = 0;
    while (position < table->column_count && !text_equal(table->columns[position]->name, name)) {
        position++;
    }
    return position;
}

bool column_list_holds(const ColumnList *list, const Column *column) {
    for (size_t index = 0; index < list->count; index++) {
        const Column *listed = list->columns[index];
        if (listed == column || (listed->id == column->id && column->id != 0)) {
            return true;
        }
    }
    return false;
}

RowSet table_all_rows(Arena *arena, const Table *table) {
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, table->rows);
    for (size_t row = 0; rows != NULL && row < table->rows; row++) {
        rows[row] = (uint32_t)row;
    }
    return (RowSet){.count = table->rows, .rows = rows};
}

const Column *table_row_numbers(Arena *arena, const Table *table) {
    double *numbers = ARENA_ARRAY(arena, double, table->rows);
    for (size_t row = 0; numbers != NULL && row < table->rows; row++) {
        numbers[row] = (double)table_row_number(table, row);
    }
    return column_of_numbers(arena, "row", numbers, table->rows);
}

const char **column_list_names(Arena *arena, const ColumnList *list) {
    const char **names = ARENA_ARRAY(arena, const char *, list->count);
    for (size_t index = 0; names != NULL && index < list->count; index++) {
        names[index] = list->columns[index]->name;
    }
    return names;
}

const char *column_list_text(Arena *arena, const ColumnList *list) {
    const char *names[LISTED_NAMES];
    for (size_t index = 0; index < list->count && index < LISTED_NAMES; index++) {
        names[index] = names_quote(arena, list->columns[index]->name);
    }
    return text_list(arena, names, list->count, "and", LISTED_NAMES);
}

/* An index rises, as positions do. */
bool table_find_row(const Table *table, double number, uint32_t *position) {
    size_t low = 0;
    for (size_t high = table->rows; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const bool is_before = (double)table_row_number(table, middle) < number;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    *position = (uint32_t)low;
    return low < table->rows && (double)table_row_number(table, low) == number;
}
