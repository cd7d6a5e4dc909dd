#include "names.h"

#include "base/text.h"
#include "table/dictionary.h"

#include <stdlib.h>
#include <string.h>

const Column *square_row_names(const Block *block) {
    for (size_t index = block->column; index-- > 0;) {
        const Column *column = block->table->columns[index];
        if (column->numbers != NULL ? column->type == COLUMN_ID
                                    : column->level_count > block->size) {
            return column;
        }
    }
    return NULL;
}

static const char *row_name(const Block *block, const Column *names, size_t row, Arena *arena) {
    NumberText storage;
    return names != NULL ? arena_text(arena, column_text(names, block->row + row, &storage)) : "";
}

static const char *column_name(const Block *block, size_t column) {
    const size_t index = block->column + column;
    return index < block->table->column_count ? block->table->columns[index]->name : "";
}

static bool rows_follow_columns(const Block *block, size_t first_row, size_t first_column) {
    SCRATCH(scratch);
    const Column *names = square_row_names(block);
    bool follow = names != NULL;
    for (size_t step = 0; follow && first_row + first_column + step < block->size; step++) {
        follow = text_equal(row_name(block, names, first_row + step, scratch),
                            column_name(block, first_column + step));
    }
    return follow;
}

int square_names_shift(const Block *block) {
    return (int)rows_follow_columns(block, 0, 1) - (int)rows_follow_columns(block, 1, 0);
}

bool square_names_match(const Table *table) {
    return table->rows > 2 && table->column_count == table->rows + 1 &&
           rows_follow_columns(&(Block){table, 0, 1, table->rows}, 0, 0);
}

/* As in V1, X2, "3." and "(4)". */
static bool is_mere_number(const char *name) {
    name += *name == 'V' || *name == 'X';
    return name[strspn(name, "0123456789.() ")] == '\0';
}

/* A paper numbers its rows, as in "2. Worry". */
static const char *without_number(const char *name) {
    const size_t digits = strspn(name, "0123456789");
    const bool is_numbered = digits > 0 && text_starts_with(name + digits, ". ");
    return is_numbered ? name + digits + 2 : name;
}

const char **square_names(const Block *block, int shift, Arena *arena, bool *are_given) {
    DICTIONARY(taken, arena);
    const size_t count = block->size + (size_t)abs(shift);
    const Column *rows = square_row_names(block);
    const char **names = ARENA_ARRAY(arena, const char *, count);
    bool has_headings = false;
    for (size_t column = 0; column < block->size; column++) {
        has_headings |= !is_mere_number(column_name(block, column));
    }
    *are_given = has_headings || rows != NULL;

    for (size_t index = 0; names != NULL && index < count; index++) {
        const size_t row = index - (shift > 0);
        const size_t column = index - (shift < 0);
        const char *above = column < block->size ? column_name(block, column) : "";
        const char *beside =
            row < block->size ? without_number(row_name(block, rows, row, arena)) : "";
        const char *name = *beside == '\0' || (has_headings && *above != '\0') ? above : beside;
        name = *are_given && *name != '\0' ? name : arena_format(arena, "V%zu", index + 1);
        while (dictionary_find(taken, name, strlen(name)) != 0) {
            name = arena_format(arena, "%s_%zu", name, index + 1);
        }
        dictionary_add(taken, name, strlen(name));
        names[index] = name;
    }
    return names;
}
