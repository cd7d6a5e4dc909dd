/* Columns and their preparation, as a command spells them. */
#include "session/space.h"

#include "base/text.h"
#include "table/names.h"

/* Past this many names, spans are easier to read. */
enum {
    MOST_NAMES_IN_A_SCRIPT = 50,
    MOST_NAMES_IN_A_MESSAGE = 2,
};

/* How many of the columns from `first` on stand side by side in the table, from `position`. */
static size_t run_length(const Table *table, size_t position, const ColumnList *columns,
                         size_t first) {
    size_t length = 1;
    while (first + length < columns->count && position + length < table->column_count &&
           table->columns[position + length] == columns->columns[first + length]) {
        length++;
    }
    return length;
}

static const char *spell(const State *state, const ColumnList *columns, size_t most_names,
                         Arena *arena) {
    const Table *table = &state->dataset->table;
    SCRATCH(scratch);
    BUFFER(text);
    Names names;
    Error no_memory;
    const bool spans =
        columns->count > most_names && names_index(table, scratch, &names, &no_memory) == STATUS_OK;

    for (size_t index = 0, length = 1; index < columns->count; index += length) {
        const char *name = columns->columns[index]->name;
        if (spans) {
            length = run_length(table, names_search(&names, name), columns, index);
            length = length > 2 ? length : 1;
        }
        buffer_format(text, "%s%s", index > 0 ? " " : "", names_quote(scratch, name));
        if (length > 1) {
            buffer_format(text, ":%s",
                          names_quote(scratch, columns->columns[index + length - 1]->name));
        }
    }
    text->failed |= scratch->refused_size != 0;
    return buffer_keep(text, arena);
}

const char *space_spell_columns(const State *state, const ColumnList *columns, Arena *arena) {
    return spell(state, columns, MOST_NAMES_IN_A_SCRIPT, arena);
}

const char *space_spell_briefly(const State *state, const ColumnList *columns, Arena *arena) {
    return spell(state, columns, MOST_NAMES_IN_A_MESSAGE, arena);
}

const char *space_spell_roles(const State *state, const ColumnList *columns, Arena *arena) {
    const Preparation *preparation = &state->choice.preparation;
    const Weighting *weighting = &preparation->weighting;
    BUFFER(text);
    for (size_t index = 0, count = 0; index < columns->count; index++) {
        const Column *column = columns->columns[index];
        if (column->numbers != NULL && features_is_nominal(preparation, column)) {
            buffer_format(text, "%s%s", count++ == 0 ? " categories=" : ",",
                          names_quote(arena, column->name));
        }
    }
    if (weighting->column != NULL) {
        buffer_format(text, " weight=%s weights=%s", names_quote(arena, weighting->column->name),
                      space_weight_names[weighting->kind]);
    }
    return buffer_keep(text, arena);
}

const char *space_use_line(const State *state, const ColumnList *columns, Arena *arena) {
    const Preparation *preparation = &state->choice.preparation;
    return arena_format(
        arena, "use %s scale=%s missing=%s transform=%s%s",
        space_spell_columns(state, columns, arena), space_scale_names[preparation->scale],
        space_missing_names[preparation->missing], space_transform_names[preparation->transform],
        space_spell_roles(state, columns, arena));
}
