/* A call's options, and the columns and results that they name. */
#include "shell/call.h"

#include "base/text.h"
#include "session/script.h"
#include "session/space.h"

#include <inttypes.h>

bool call_given(const Call *call, const char *name) {
    return arguments_find(&call->arguments, name)->given;
}

bool call_has(const Call *call, const char *name) {
    return arguments_find(&call->arguments, name)->typed != NULL;
}

double call_number(const Call *call, const char *name) {
    return arguments_find(&call->arguments, name)->number;
}

size_t call_size(const Call *call, const char *name) {
    return (size_t)call_number(call, name);
}

size_t call_choice(const Call *call, const char *name) {
    return call_size(call, name);
}

const char *call_text(const Call *call, const char *name) {
    return arguments_find(&call->arguments, name)->text;
}

NumberList call_numbers(const Call *call, const char *name) {
    return arguments_find(&call->arguments, name)->numbers;
}

TextList call_texts(const Call *call, const char *name) {
    return arguments_find(&call->arguments, name)->texts;
}

uint64_t call_seed(const Call *call) {
    return command_option(call->arguments.command, "seed") != NULL ? call_size(call, "seed") : 0;
}

void call_settle_typed(Call *call, const char *name, const char *typed) {
    Argument *argument = arguments_find(&call->arguments, name);
    Argument settled;
    Error problem;

    /* A value that the option would refuse is left out, since the script could not replay it. */
    if (argument_parse(command_option(call->arguments.command, name),
                       arena_text(call->arena, typed), NULL, call->arena, &settled,
                       &problem) == STATUS_OK) {
        settled.given = argument->given;
        *argument = settled;
    }
}

void call_settle_number(Call *call, const char *name, double number) {
    call_settle_typed(call, name, number_exact(number).text);
}

void call_settle_text(Call *call, const char *name, const char *text) {
    call_settle_typed(call, name, script_quote(call->arena, text));
}

bool call_settle_checksum(Call *call, uint64_t checksum) {
    const char *text = arena_format(call->arena, "%016" PRIx64, checksum);
    const bool holds =
        !call_has(call, "checksum") || text_equal_ignoring_case(call_text(call, "checksum"), text);
    call->departs |= !holds;
    call_settle_text(call, "checksum", text);
    return holds;
}

void call_mark_option(Call *call, const char *name, const char *marked) {
    arguments_find(&call->arguments, name)->marked = arena_text(call->arena, marked);
}

Line call_marked_line(const Call *call) {
    Arguments arguments = call->arguments;
    const size_t count = command_option_count(arguments.command);
    arguments.values = ARENA_COPY(call->arena, Argument, arguments.values, count);
    bool is_marked = false;
    for (size_t index = 0; arguments.values != NULL && index < count; index++) {
        Argument *argument = &arguments.values[index];
        is_marked |= argument->marked != NULL;
        argument->typed = argument->marked ?: argument->typed;
    }
    return is_marked ? arguments_line(&arguments, call->arena) : (Line){0};
}

void call_note_listed(Call *call, const Column *column) {
    listing_add(&call->listing, (Listed){column->variable, mention_column(call->arena, column)},
                call->arena);
}

static const char *spell_columns(Call *call, const ColumnList *columns) {
    return space_spell_columns(call->state, columns, call->arena);
}

void call_settle_columns(Call *call, const char *name, const ColumnList *columns) {
    const char *spelled = spell_columns(call, columns);
    BUFFER(typed);

    /* After name=, a space would end the value. */
    const bool positional = command_option(call->arguments.command, name)->positional;
    for (const char *cursor = spelled; *cursor != '\0';) {
        const char *end = words_find_bare(cursor, " ");
        buffer_append(typed, cursor, (size_t)(end - cursor));
        buffer_add(typed, *end == '\0' ? "" : positional ? " " : ",");
        cursor = *end != '\0' ? end + 1 : end;
    }
    call_settle_typed(call, name, buffer_keep(typed, call->arena));
}

const Table *call_table(Call *call) {
    Table *table = ARENA_NEW(call->arena, Table);
    if (table == NULL) {
        return &call->state->dataset->table;
    }
    *table = state_table(call->state, call->arena);
    return table;
}

RowSet call_rows(const Call *call) {
    return call->state->kept->rows;
}

static void warn_if_stale(Call *call, const Column *column) {
    const Result *owner = results_owner(call->state, column);
    const char *reason = owner != NULL ? results_staleness(call->state, owner) : NULL;
    if (reason != NULL) {
        report_warn(call->report, "The result %s is stale: %s.", owner->name, reason);
    }
}

Status call_column(Call *call, const char *name, const Column **column) {
    *column = NULL;
    if (call_has(call, name)) {
        TRY(state_find_column(call->state, call_text(call, name), column, call->error));
        warn_if_stale(call, *column);
    }
    return STATUS_OK;
}

Status call_columns(Call *call, const char *name, ColumnList *columns) {
    *columns = (ColumnList){0};
    if (call_has(call, name)) {
        TRY(state_select_columns(call->state, call_text(call, name), call->arena, columns,
                                 call->error));
    }
    for (size_t index = 0; index < columns->count; index++) {
        warn_if_stale(call, columns->columns[index]);
    }
    return STATUS_OK;
}

Status call_fresh_result(Call *call, const char *name, const Result **result) {
    *result = NULL;
    if (!call_has(call, name)) {
        return STATUS_OK;
    }
    TRY(results_require(call->state, call_text(call, name), result, call->error));
    return results_require_fresh(call->state, *result, call->error);
}
