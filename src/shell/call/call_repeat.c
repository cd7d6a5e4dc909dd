#include "call_repeat.h"

#include "base/text.h"
#include "session/script.h"

typedef struct Spelling {
    const State *state;
    Arena *arena;
    const Column *cell; /* the first column that an option named */
    const char **reads;
    size_t read_count;
} Spelling;

static void note_reads(Spelling *spelling, const ColumnList *columns) {
    for (size_t index = 0; index < columns->count; index++) {
        ARENA_APPEND(spelling->arena, spelling->reads, spelling->read_count,
                     columns->columns[index]->name);
        spelling->cell = spelling->cell ?: columns->columns[index];
    }
}

static const char *spell_columns(Spelling *spelling, const Option *option,
                                 const Argument *argument) {
    const Column *one;
    ColumnList columns = {1, &one};
    Error unknown;
    if ((option->type == OPTION_COLUMN
             ? state_find_column(spelling->state, argument->text, &one, &unknown)
             : state_select_columns(spelling->state, argument->text, spelling->arena, &columns,
                                    &unknown)) != STATUS_OK) {
        return argument->typed;
    }
    note_reads(spelling, &columns);

    BUFFER(text);
    for (size_t index = 0; index < columns.count; index++) {
        buffer_format(text, "%s%s", index > 0 ? "," : "",
                      script_quote_name(spelling->arena, columns.columns[index]->name));
    }
    return buffer_keep(text, spelling->arena);
}

static const char *spell_expression(Spelling *spelling, const Argument *argument) {
    ColumnList read;
    const char *text = state_spell_expression(spelling->state, argument->text, spelling->cell,
                                              spelling->arena, &read);
    note_reads(spelling, &read);
    return text;
}

static void note_statement(const Call *call, const State *before, Repeat *repeat) {
    Spelling spelling = {before, call->arena};
    Arguments arguments = call->arguments;
    const size_t count = command_option_count(arguments.command);
    const char **statement = ARENA_NEW(call->arena, const char *);
    arguments.values = ARENA_COPY(call->arena, Argument, arguments.values, count);
    if (statement == NULL || arguments.values == NULL) {
        return;
    }
    for (size_t index = 0; index < count; index++) {
        const Option *option = &arguments.command->options[index];
        Argument *argument = &arguments.values[index];
        if (argument->typed != NULL && option->type == OPTION_EXPRESSION) {
            argument->typed = spell_expression(&spelling, argument);
        } else if (argument->typed != NULL &&
                   (option->type == OPTION_COLUMN || option->type == OPTION_COLUMNS)) {
            argument->typed = spell_columns(&spelling, option, argument);
        }
    }
    *statement = arena_format(call->arena, "%s%s", arguments_line(&arguments, call->arena).head,
                              call->repeat_options ?: "");
    repeat->statements = (TextList){1, statement};
    repeat->reads = (TextList){spelling.read_count, spelling.reads};
}

/* The columns that are new, or have other values or another name, if none was dropped. */
static TextList list_made(const Table *before, const Table *after, Arena *arena) {
    const char **names = NULL;
    size_t count = 0;
    for (size_t index = 0; index < after->column_count; index++) {
        if (index >= before->column_count || after->columns[index] != before->columns[index]) {
            ARENA_APPEND(arena, names, count, after->columns[index]->name);
        }
    }
    return (TextList){count, names};
}

void call_note_repeat(const Call *call, const State *before, const State *after, Repeat *repeat) {
    if (call->arguments.command->prepares) {
        note_statement(call, before, repeat);
    }
    if (before->dataset != after->dataset && before->dataset->serial == after->dataset->serial &&
        after->dataset->table.column_count >= before->dataset->table.column_count) {
        repeat->makes = list_made(&before->dataset->table, &after->dataset->table, call->arena);
    }
}
