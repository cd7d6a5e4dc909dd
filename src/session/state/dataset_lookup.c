/* Reading the table of a state: its columns, and the names of its rows. */
#include "session/state.h"

#include "session/results.h"
#include "table/expression.h"
#include "table/selection.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

Table state_table(const State *state, Arena *arena) {
    Table table = state->dataset->table;
    size_t most = table.column_count;
    for (size_t index = 0; index < state->result_count; index++) {
        most += state->results[index].result->column_count;
    }
    const Column **columns = ARENA_ARRAY(arena, const Column *, most);
    if (columns == NULL) {
        return table;
    }

    table.columns = memcpy(columns, table.columns, table.column_count * sizeof *columns);
    for (size_t index = 0; index < state->result_count; index++) {
        const Result *result = state->results[index].result;
        for (size_t column = 0;
             result->dataset == state->dataset->serial && column < result->column_count; column++) {
            columns[table.column_count++] = result->columns[column];
        }
    }
    return table;
}

Status state_find_column(const State *state, const char *name, const Column **column,
                         Error *error) {
    SCRATCH(scratch);
    const Table table = state_table(state, scratch);
    TRY(arena_check(scratch, error));
    return selection_find(&table, name, column, error);
}

Status state_select_columns(const State *state, const char *text, Arena *arena, ColumnList *columns,
                            Error *error) {
    const Table table = state_table(state, arena);
    TRY(arena_check(arena, error));
    return selection_parse(&table, text, arena, columns, error);
}

const char *state_spell_expression(const State *state, const char *text, const Column *cell,
                                   Arena *arena, ColumnList *read) {
    const Table table = state_table(state, arena);
    Names names;
    Error no_memory;
    *read = (ColumnList){0};
    return names_index(&table, arena, &names, &no_memory) == STATUS_OK
               ? expression_spell_out(&names, text, cell, arena, read)
               : text;
}

const Column *state_label(const State *state) {
    if (state->dataset->label == NULL) {
        return NULL;
    }
    SCRATCH(scratch);
    const Table table = state_table(state, scratch);
    const size_t position = table_position(&table, state->dataset->label);
    return position < table.column_count ? table.columns[position] : NULL;
}

const char *state_row_name(const State *state, size_t position, Arena *arena) {
    const Column *label = state_label(state);
    if (label == NULL || column_is_missing(label, position)) {
        return arena_format(arena, "row %zu", table_row_number(&state->dataset->table, position));
    }
    NumberText storage;
    return arena_text(arena, column_text(label, position, &storage));
}

const char *state_row_mention(const State *state, size_t position, Arena *arena) {
    const Column *label = state_label(state);
    const char *number =
        arena_format(arena, "row %zu", table_row_number(&state->dataset->table, position));
    return label == NULL ? number
                         : mention_value(arena, label->variable,
                                         state_row_name(state, position, arena), number);
}

const Column *state_find_variable(const State *state, ColumnId variable) {
    const Table *table = &state->dataset->table;
    for (size_t position = 0; position < table->column_count; position++) {
        if (table->columns[position]->variable == variable) {
            return table->columns[position];
        }
    }
    return NULL;
}

/* The rows' hashes are added, so their order does not matter. */
const char *state_rows_checksum(const State *state, RowSet rows, Arena *arena) {
    const ColumnList *columns = &state->dataset->original;
    uint64_t sum = 0;
    for (size_t index = 0; index < rows.count; index++) {
        uint64_t hash = 0;
        for (size_t column = 0; column < columns->count; column++) {
            NumberText storage;
            const char *text = column_text(columns->columns[column], rows.rows[index], &storage);
            hash = XXH3_64bits_withSeed(text, strlen(text), hash);
        }
        sum += hash;
    }
    return arena_format(arena, "%08" PRIx32, (uint32_t)sum);
}

const char *state_new_name(const State *state, ColumnId variable) {
    for (const Renaming *renaming = state->renamings; renaming; renaming = renaming->earlier) {
        if (renaming->variable == variable) {
            return renaming->name;
        }
    }
    return NULL;
}
