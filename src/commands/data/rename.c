#include "base/text.h"
#include "editing.h"
#include "session/resolve.h"
#include "session/script.h"

/* Whether it had to be spelled anew. */
static bool follow_argument(Call *call, const Option *option, Argument *argument) {
    const State *then = call->session->state;
    const char *text = argument->text;
    if (option->type == OPTION_COLUMNS) {
        text = resolve_typed_columns(then, call->state, text, call->arena);
        argument->typed = text != argument->text ? text : argument->typed;
    } else if (option->type == OPTION_COLUMN || option->type == OPTION_GROUPS) {
        text = resolve_typed_name(then, call->state, text, call->arena);
        argument->typed = text != argument->text ? names_quote(call->arena, text) : argument->typed;
    }
    return text != argument->text;
}

/* A result's line is run again by twin and by stepping a value. */
static Status follow_in_line(Call *call, const Result *result) {
    Arguments arguments;
    Error unreadable;
    if (result->dataset != call->state->dataset->serial ||
        arguments_parse(call->language, result->line, NULL, call->arena, &arguments, &unreadable) !=
            STATUS_OK) {
        return STATUS_OK;
    }
    bool changed = false;
    for (size_t index = 0; index < command_option_count(arguments.command); index++) {
        changed |=
            follow_argument(call, &arguments.command->options[index], &arguments.values[index]);
    }
    if (changed) {
        Result *copy;
        const Line line = arguments_line(&arguments, call->arena);
        TRY(call_amend_result(call, result, &copy));
        copy->line = script_line(call->arena, &line, NULL);
    }
    return STATUS_OK;
}

static Status drop_namesake(Call *call, const Column *column, const char *name) {
    const Table *table = &call->state->dataset->table;
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *other = table->columns[index];
        if (other != column && text_equal(other->name, name)) {
            /* A step that drops columns is otherwise taken to make none. */
            call->facts.repeat.makes =
                (TextList){1, ARENA_COPY(call->arena, const char *, &name, 1)};
            TRY(arena_check(call->arena, call->error));
            return state_drop_columns(call->state, &(ColumnList){1, &other}, call->error);
        }
    }
    return STATUS_OK;
}

static Status run(Call *call) {
    const Column *column;
    const char *name;
    TRY(call_column(call, "old", &column));
    TRY(editing_new_name(call, "new", &name));
    if (text_equal(call_text(call, "replace") ?: "", "yes")) {
        TRY(drop_namesake(call, column, name));
    }
    /* Other data may still have the column that was dropped or renamed to free this name. */
    call->repeat_options = call_has(call, "replace") ? NULL : " replace=yes";
    TRY(state_rename_column(call->state, column, name, call->error));
    for (size_t index = 0; index < call->state->result_count; index++) {
        TRY(follow_in_line(call, call->state->results[index].result));
    }

    report_text(call->report, "name", name);
    report_say(call->report, "%s is now called %s.", names_quote(call->arena, column->name),
               names_quote(call->arena, name));
    report_prose(call->report, PROSE_MEASURES, "The variable %s was renamed %s.",
                 mention_text(call->arena, column->name), mention_text(call->arena, name));
    return STATUS_OK;
}

const Command command_rename = {
    .name = "rename",
    .menu = MENU_DATA,
    .question = QUESTION_CLEANING,
    .summary = "Give a column another name",
    .help = "Renames a column. The chosen features, the row labels, plots and results "
            "follow, and nothing becomes stale. A name with spaces or signs goes in backticks.",
    .example = "rename body_mass_g mass",
    .keys = "name",
    .options =
        (const Option[]){
            {"old", OPTION_COLUMN, "The column", .positional = true, .required = true},
            {"new", OPTION_TEXT, "Its new name", .positional = true, .required = true,
             .is_phrase = true},
            {"replace", OPTION_CHOICE, "Drop any column that has that name",
             .choices = CHOICES("yes", "no"), .folded = true},
            {0},
        },
    .needs_real_data = true,
    .prepares = true,
    .run = run,
};
