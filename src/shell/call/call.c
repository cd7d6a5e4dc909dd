/* Running a call, and taking its result into the state. */
#include "shell/call.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "call_space.h"
#include "call_styles.h"
#include "session/script.h"

#include <unistd.h>

static const char *result_name(const Call *call) {
    const Command *command = call->arguments.command;
    const bool renamed = command_option(command, "as") != NULL && call_has(call, "as");
    return renamed ? call_text(call, "as") : command->name;
}

/* Done before the work starts, so that a slip in the name costs no waiting. */
static Status check_result_name(const Call *call) {
    const char *name = result_name(call);
    if (name == call->arguments.command->name || call->state->dataset == NULL) {
        return STATUS_OK;
    }
    if (name[0] == '\0' || name[words_name_length(name)] != '\0' || text_equal(name, "row")) {
        return FAIL(call->error,
                    "\"%.80s\" cannot name a result. Use letters, digits and _, starting with a "
                    "letter, such as as=try2.",
                    name);
    }
    const Table *table = &call->state->dataset->table;
    if (table_position(table, name) < table->column_count) {
        return FAIL(call->error, "The data have a column called %s. Choose another name for as=.",
                    name);
    }
    return STATUS_OK;
}

static Status check_files(const Call *call) {
    if (text_equal(arguments_data_source(&call->arguments) ?: "", ARGUMENT_INPUT_PATH) &&
        isatty(STDIN_FILENO)) {
        return FAIL(call->error,
                    "- stands for data that are piped in, and none are. Name a file, or "
                    "start with: cat FILE | asterism -");
    }
    const char *path = arguments_path(&call->arguments, OPTION_OUTPUT_FILE);
    if (path == NULL) {
        return STATUS_OK;
    }
    if (session_protects(call->session, path)) {
        return FAIL(call->error,
                    "%s is a data file that this session reads, so it is never overwritten. "
                    "Choose another name.",
                    path_name(path));
    }
    if (file_same(path, ARGUMENT_INPUT_PATH)) {
        return FAIL(call->error,
                    "%s is this session's standard input, so it is never overwritten. Choose "
                    "another name.",
                    path_name(path));
    }
    for (size_t index = 0; index < call->running_scripts.count; index++) {
        if (file_same(path, call->running_scripts.items[index])) {
            return FAIL(call->error,
                        "%s is a script that is running, so it is never overwritten. Choose "
                        "another name.",
                        path_name(path));
        }
    }
    return STATUS_OK;
}

/* Whether there is a table of distances but the call reads only a result that was made from it. */
static bool reads_result_of_distances(const Call *call) {
    const Command *command = call->arguments.command;
    const Dataset *dataset = call->state->dataset;
    return dataset != NULL && dataset->holds == HOLDS_DISTANCES &&
           (command_takes(command, OPTION_GROUPS) ||
            (command_option(command, "on") != NULL && call_has(call, "on")));
}

Status call_check(const Call *call) {
    const Command *command = call->arguments.command;
    if (call->state->dataset == NULL && !command->works_without_data) {
        return FAIL(call->error,
                    "%s needs data, and none are open. Start with open FILE, or with open "
                    "sample:penguins.",
                    command->name);
    }
    if (call->state->real != NULL && command->needs_real_data) {
        return FAIL(call->error,
                    "Twin data are standing in for the real ones. Run twin off before %s.",
                    command->name);
    }
    if ((command->menu == MENU_REDUCE || command->menu == MENU_CLUSTER ||
         command->menu == MENU_JUDGE) &&
        !reads_result_of_distances(call)) {
        TRY(call_require_rows(call));
    }
    TRY(check_result_name(call));
    return check_files(call);
}

Status call_begin_result(Call *call, const Space *space, Result **result) {
    State *state = call->state;
    const Result begun = {
        .arena = call->arena,
        .name = result_name(call),
        .verb = call->arguments.command->name,
        .topic = command_topic(call->arguments.command),
        .report = call->report,
        .memory = ARENA_COPY(call->arena, ResultMemory, &(ResultMemory){.arena = call->arena}, 1),
        .serial = ++state->serials,
        .dataset = state->dataset->serial,
        .kept = state->kept->fingerprint,
        .table_rows = state->dataset->table.rows,
        .space = space != NULL ? *space : (Space){.rows = NULL},
        .seed = call_seed(call),
        .lineage = ARENA_NEW(call->arena, Lineage),
        .fitted_names = space != NULL && space->features != NULL ? space->features->names : NULL,
        .twin = state->real != NULL,
    };
    arena_hold(call->arena, begun.space.features != NULL ? begun.space.features->arena : NULL);
    arena_hold(call->arena, begun.space.on != NULL ? begun.space.on->arena : NULL);

    *result = call->result = ARENA_COPY(call->arena, Result, &begun, 1);
    return arena_check(call->arena, call->error);
}

const Result *call_reusable(const Call *call, const Space *space) {
    const Result *result = results_find(call->state, result_name(call));
    const bool suits = result != NULL && text_equal(result->verb, call->arguments.command->name) &&
                       result->space.sample.matrix.values == space->sample.matrix.values;
    return suits ? result : NULL;
}

Status call_amend_result(Call *call, const Result *result, Result **copy) {
    *copy = ARENA_COPY(call->arena, Result, result, 1);
    arena_hold(call->arena, result->arena);
    TRY(arena_check(call->arena, call->error));
    (*copy)->arena = call->arena;
    results_put(call->state, *copy);
    return STATUS_OK;
}

/* An export that is opened again has columns called kmeans and pca.1. They keep their values under
 * another name. */
static Status move_aside(Call *call, const char *name) {
    const Table *table = &call->state->dataset->table;
    const size_t position = table_position(table, name);
    if (position == table->column_count) {
        return STATUS_OK;
    }
    const char *free_name = name;
    do {
        free_name = arena_format(call->arena, "%s_old", free_name);
        TRY(arena_check(call->arena, call->error));
    } while (table_position(table, free_name) < table->column_count);

    report_warn(call->report, "The data's column %s is now called %s, to make way for the result.",
                name, free_name);
    return state_rename_column(call->state, table->columns[position], free_name, call->error);
}

/* Someone who is stepping a value keeps the plot that they chose to watch. */
static void show_result(Call *call, const Result *result) {
    const View usual = {.of = result->name, .kind = result->plots[0].name};
    View view = call->state->view;
    const bool watching = call->live && view.of != NULL && text_equal(view.of, result->name) &&
                          view_find_kind(result->plots, view.kind) != NULL;

    view.zoom = (Zoom){0};
    if (watching && !text_equal(view_line(&view, call->arena), view_line(&usual, call->arena))) {
        call->postlude = view_line(&view, call->arena);
    }
    state_set_view(call->state, watching ? &view : &usual);
}

/* A test that was run stays on record when the next takes its name, unless it was only passed on
 * the way to another value. */
static bool keeps_predecessor(const Call *call, const Result *replaced) {
    const Command *command = call->arguments.command;
    const History *history = &call->session->history;
    const bool steps_on = call->live && replaced != NULL && history->count > 0 &&
                          history->steps[history->count - 1].result_serial == replaced->serial;
    const bool is_test = (command->menu == MENU_JUDGE && command->role != ROLE_PLACING) ||
                         command->role == ROLE_TEST;
    return is_test && !steps_on;
}

static Status take_result(Call *call) {
    Result *result = call->result;
    const Result *replaced = results_find(call->state, result->name);
    if (replaced != NULL && text_equal(replaced->name, result->name) &&
        results_depends_on(result, replaced)) {
        return FAIL(call->error, "This would replace %s, which it is made from. Add as=NAME.",
                    result->name);
    }
    for (size_t index = 0; index < result->column_count; index++) {
        TRY(move_aside(call, result->columns[index]->name));
    }

    if (result_is_clustering(result)) {
        result->as.partition.clusterer.takes = call->arguments.command->takes;
        TRY(call_take_styles(call, replaced));
    } else if (result_has_coordinates(result)) {
        result->as.reduction.reducer.takes = call->arguments.command->takes;
    }
    result->listing = call->listing;
    result_trace(result);

    const Line line = arguments_line(&call->arguments, call->arena);
    result->line = script_line(call->arena, &line, NULL);
    if (keeps_predecessor(call, replaced)) {
        results_set_aside(call->state, result);
    }
    results_put(call->state, result);
    if (result->plots != NULL) {
        show_result(call, result);
    }
    return STATUS_OK;
}

/* One that reads a sample refuses weights that it cannot use, but some read only columns. */
static bool overlooks_weights(const Command *command) {
    const bool summarises = command->menu == MENU_REDUCE || command->menu == MENU_CLUSTER ||
                            command->menu == MENU_JUDGE || command->role != ROLE_USUAL;
    return summarises && !(command->takes & TAKES_WEIGHTS);
}

Status call_run(Call *call) {
    TRY(call_check(call));
    TRY(call->arguments.command->run(call));
    if (overlooks_weights(call->arguments.command)) {
        call_warn_of_unused_weights(call);
    }
    TRY(arena_check(call->arena, call->error));

    /* Later warnings are about names, files and replays, and not about what was found. */
    if (call->result != NULL) {
        call->facts.warnings = call->report->marked_warnings;
        call->facts.warning_count = call->report->marked_warning_count;
    } else {
        call->facts.advice_count = 0;
    }
    call_report_space(call);
    if (call->arguments.command->menu == MENU_SHOW &&
        call->arguments.command->effect != EFFECT_NONE) {
        call_pin_plotted(call);
    }
    if (call->result != NULL) {
        TRY(take_result(call));
    }
    TRY(arena_check(call->arena, call->error));
    return arena_check(call->state->arena, call->error);
}

Status call_nest(Call *call, const char *statement, Call *inner) {
    Arena *arena = state_new_part(call->state);
    TRY(arena_check(call->state->arena, call->error));
    *inner = (Call){
        .language = call->language,
        .session = call->session,
        .arena = arena,
        .task = call->task,
        .error = call->error,
        .state = call->state,
        .report = ARENA_COPY(arena, Report, &(Report){.arena = arena}, 1),
        .settings = call->settings,
    };
    const char *copy = arena_text(arena, statement);
    TRY(arena_check(arena, call->error));
    return arguments_parse(call->language, copy, NULL, arena, &inner->arguments, call->error);
}
