#include "table/column.h"

#include "base/text.h"
#include "table/names.h"

#include <stdlib.h>

const char *column_type_name(ColumnType type) {
    static const char *const names[] = {
        [COLUMN_NUMBER] = "number",
        [COLUMN_TEXT] = "text",
        [COLUMN_ID] = "id",
        [COLUMN_DATE] = "date",
    };
    return names[type];
}

Column *column_of_numbers(Arena *arena, const char *name, const double *numbers, size_t rows) {
    const Column column = {
        .arena = arena, .name = arena_text(arena, name), .rows = rows, .numbers = numbers};
    return ARENA_COPY(arena, Column, &column, 1);
}

Column *column_derive(Arena *arena, const Column *column) {
    Column derived = *column;
    derived.arena = arena;
    arena_hold(arena, column->arena);
    return ARENA_COPY(arena, Column, &derived, 1);
}

const char *column_text(const Column *column, size_t row, NumberText *storage) {
    if (column->numbers == NULL) {
        return column->levels[column->codes[row]];
    }
    if (isnan(column->numbers[row])) {
        return "";
    }
    *storage = number_exact(column->numbers[row]);
    return storage->text;
}

static int compare_to_label(const void *key, const void *item) {
    const double value = *(const double *)key;
    const ValueLabel *label = item;
    return (value > label->value) - (value < label->value);
}

const char *column_value_label(const Column *column, double value) {
    if (column->label_count == 0 || isnan(value)) {
        return NULL;
    }
    const ValueLabel *label =
        bsearch(&value, column->labels, column->label_count, sizeof *label, compare_to_label);
    return label != NULL ? label->text : NULL;
}

Status column_require_numbers(const Column *column, Error *error) {
    if (column->numbers != NULL) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    const char *name = names_quote(scratch, column->name);
    if (column->type != COLUMN_TEXT) {
        return FAIL(error, "%s holds %s, not numbers. Leave it out.", name,
                    column->type == COLUMN_ID ? "IDs" : "dates");
    }
    return FAIL(error,
                "%s holds text, not numbers. Leave it out; or, if its answers have an order, turn "
                "them into numbers with levels.",
                name);
}

uint32_t column_code(const Column *column, const char *text) {
    uint32_t code = 1;
    while (code < column->level_count && !text_equal(column->levels[code], text)) {
        code++;
    }
    return code;
}
