#include "job.h"

#include "../call/call_facts.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/ranks.h"
#include "base/text.h"
#include "replay.h"
#include "variables.h"

#include <string.h>
#include <unistd.h>

static bool begin_call(Job *job, const Language *language, const Session *session) {
    Arena *holder = job->outcome.arena;
    Arena *arena = arena_create();
    State *state = state_begin(session->state);
    Arena *state_arena = state != NULL ? state->arena : NULL;

    arena_hold(holder, arena);
    arena_hold(holder, state_arena);
    const bool ready = arena != NULL && state != NULL && holder->refused_size == 0 &&
                       state_arena->refused_size == 0;
    job->call = (Call){
        .language = language,
        .session = session,
        .arena = arena,
        .task = &job->task,
        .error = &job->task.error,
        .state = state,
        .report = ready ? ARENA_COPY(arena, Report, &(Report){.arena = arena}, 1) : NULL,
        .settings = session->settings,
        .lesson = session->lesson,
        .live = job->outcome.live,
    };
    arena_release(arena);
    arena_release(state_arena);
    return job->call.report != NULL;
}

Outcome job_outcome(const Language *language, const Submission *submission, const char *statement,
                    size_t length, Arena *arena) {
    const char *text = arena_slice(arena, statement, length);
    const char *verb = arena_slice(arena, text, strcspn(text, " \t"));
    const Command *command = command_find(language, verb);
    return (Outcome){
        .origin = arena_optional_text(arena, submission->origin),
        .line_number = submission->lines_before + 1,
        .statement = text,
        .verb = command != NULL ? command->name : verb,
        .command = command,
        .live = submission->live,
    };
}

bool job_writes(const Job *job) {
    return job->outcome.command != NULL && command_takes(job->outcome.command, OPTION_OUTPUT_FILE);
}

void job_prepare(Job *job, const Language *language, const Session *session,
                 const Submission *submission, const char *statement, size_t length) {
    Arena *arena = arena_create();
    job->started = task_clock();
    job->confirmed = submission->confirmed || submission->origin != NULL;
    job->recovers = submission->recovers;
    job->starts_up = submission->starts_up;
    job->outcome = (Outcome){.statement = "", .verb = ""};

    if (arena != NULL) {
        job->outcome = job_outcome(language, submission, statement, length, arena);
        job->outcome.arena = arena;
        job->folder = arena_optional_text(arena, submission->folder);
    }
    if (arena == NULL || !begin_call(job, language, session)) {
        job->outcome.status = STATUS_FAILED;
        job->outcome.message = OUT_OF_MEMORY;
    }
    job->guard = (OutputGuard){.arena = job->call.arena};
}

/* They are named from the folder of the file that was asked for. */
static void report_backups(const OutputGuard *guard, const char *output, Report *report) {
    if (guard->backup_count == 0) {
        return;
    }
    Arena *arena = report->arena;
    const char *folder = output != NULL ? path_folder(arena, output) : path_working_folder(arena);
    for (size_t index = 0; index < guard->backup_count; index++) {
        report_warn(report,
                    "The file that was there is kept as %s, since it is not known as asterism's "
                    "own unchanged output.",
                    path_relative(arena, folder, guard->backups[index]));
    }
    report_texts(report, "backups", guard->backups, guard->backup_count);
}

static bool writes_standard_output(const Arguments *arguments) {
    for (size_t index = 0; index < command_option_count(arguments->command); index++) {
        if (arguments->command->options[index].type == OPTION_OUTPUT_FILE) {
            return text_equal(arguments->values[index].text ?: "", "-");
        }
    }
    return false;
}

static Status run_statement(Job *job) {
    Call *call = &job->call;
    const char *filled;
    TRY(variables_fill(job->outcome.statement, job->options->variables, call->arena, &filled,
                       call->error));
    const char *folder =
        variables_folder(job->outcome.command, job->outcome.statement, job->folder, call->arena);
    TRY(arguments_parse(call->language, filled, folder, call->arena, &call->arguments,
                        call->error));

    if (job->starts_up && !call->arguments.command->is_preference) {
        return FAIL(call->error, "The start-up file may hold only set and bind, so that it never "
                                 "changes a result. Move this line to a script.");
    }
    const char *output = arguments_path(&call->arguments, OPTION_OUTPUT_FILE);
    if (job->options->asks_before_replacing && !job->confirmed && output != NULL &&
        access(output, F_OK) == 0) {
        TRY(call_check(call));
        job->outcome.would_replace = output;
        return FAIL(call->error, "%s exists already, and was left as it is.", path_name(output));
    }

    const bool is_piped = writes_standard_output(&call->arguments);
    if (job->recovers && (output != NULL || is_piped || call->arguments.command->checks_previous)) {
        report_aside(call->report, "Not run again.");
    } else if (is_piped && !job->options->lends_output) {
        return FAIL(call->error,
                    "- stands for standard output, which the full screen and --json need for "
                    "themselves. Name a file, or run: asterism --quiet -c '...; export -'");
    } else {
        TRY(call_run(call));
        report_backups(&job->guard, output, call->report);
        replay_check(call);
    }
    state_seal(call->state);
    return arena_check(call->state->arena, call->error);
}

/* Whatever was said or made after a refusal of memory may lack a part. */
static Status unless_refused(Status status, Error *error) {
    const size_t size = memory_take_refusal();
    return size == 0 || status == STATUS_CANCELLED ? status : memory_fail(size, error);
}

/* The state that the session will be in once the job is committed. */
static const State *next_state(const Call *call) {
    const History *history = &call->session->history;
    switch (call->request) {
    case REQUEST_UNDO:
        return history_undoable(history)->before;
    case REQUEST_REDO:
        return history->undone->after;
    default:
        return call->state;
    }
}

static const Figure *reported_figure(const Report *report) {
    const bool shows = report->block_count > 0 && report->blocks[0].kind == BLOCK_FIGURE;
    return shows ? report->blocks[0].figure : NULL;
}

/* The command has succeeded whether or not its view can be drawn, unless a newer value has
 * overtaken it meanwhile. */
static void draw_view(Job *job) {
    const Call *call = &job->call;
    const State *state = next_state(call);
    Outcome *outcome = &job->outcome;
    const bool view_moved = state->view.arena != call->session->state->view.arena;

    outcome->view_changed =
        view_moved || state != call->state || call->arguments.command->effect == EFFECT_CHANGES;
    outcome->figure = view_moved ? reported_figure(call->report) : NULL;
    if (!outcome->view_changed || outcome->figure != NULL || state->dataset == NULL) {
        return;
    }
    arena_hold(outcome->arena, state->arena);
    const Status status = view_draw(state, &state->view, call->language->data_plots, outcome->arena,
                                    &outcome->figure, call->task);
    if (status == STATUS_CANCELLED && outcome->live) {
        outcome->status = STATUS_CANCELLED;
    }
    if (unless_refused(status, call->error) != STATUS_OK) {
        outcome->figure = NULL;
        const char *problem = arena_text(outcome->arena, call->error->message);
        outcome->figure_problem = memory_take_refusal() == 0 ? problem : OUT_OF_MEMORY;
    }
}

/* The settled line holds the data's checksum, so ranks that read different files notice. */
static Status agree_with_ranks(const Call *call, Status status) {
    if (ranks_count() == 1) {
        return status;
    }
    const Line line =
        status == STATUS_OK ? arguments_line(&call->arguments, call->arena) : (Line){"", NULL, ""};
    return ranks_agree(status, arena_format(call->arena, "%s%s", line.head, line.tail),
                       call->error);
}

void job_run(void *context) {
    Job *job = context;
    Outcome *outcome = &job->outcome;
    job->task = task_start(job->call.settings.threads, job->monitor);
    job->task.guard = &job->guard;
    job->task.graphs = job->graphs;

    const double started = task_clock();
    outcome->status =
        agree_with_ranks(&job->call, unless_refused(run_statement(job), &job->task.error));
    outcome->seconds = task_clock() - started;

    if (outcome->status == STATUS_OK && job->options->draws_view) {
        draw_view(job);
    }
    outcome->message = outcome->status != STATUS_OK ? job->task.error.message : NULL;

    if (task_pledge(&job->task) != STATUS_OK) {
        arena_release(outcome->arena);
        outcome->arena = NULL;
    }
}

static Status record_step(const Call *call, Session *session) {
    const Command *command = call->arguments.command;
    const Step step = {
        .verb = command->name,
        .prelude = call->prelude,
        .postlude = call->postlude,
        .line = arguments_line(&call->arguments, call->arena),
        .result_name = call->result != NULL ? call->result->name : "",
        .result_serial = call->result != NULL ? call->result->serial : 0,
        .origin = call->state->dataset != NULL ? call->state->dataset->origin : 0,
        .twin = call->state->real != NULL,
        .changes = command->effect == EFFECT_CHANGES,
        .live = call->live,
        .plotted = reported_figure(call->report) != NULL ? &call->state->view : NULL,
        .prose = call->report->prose,
        .prose_count = call->report->prose_count,
        .facts = call_facts(call),
        .before = session->state,
        .report = call->report,
    };
    TRY(arena_check(call->arena, call->error));
    TRY(arena_check(&session->arena, call->error));
    return history_add(&session->history, &step, call->error);
}

/* A check enters the script only where the line before it will be the command that it checked. */
static bool enters_script(const Call *call) {
    const Session *session = call->session;
    if (!call->arguments.command->checks_previous) {
        return call->arguments.command->effect != EFFECT_NONE;
    }
    for (size_t index = session->history.count; index-- > 0;) {
        const Step *step = &session->history.steps[index];
        if (!text_equal(step->verb, call->arguments.command->name)) {
            return step->report == session->last_report && step->postlude == NULL;
        }
    }
    return false;
}

Status job_commit(Job *job, Session *session) {
    const Call *call = &job->call;
    if (call->request == REQUEST_UNDO) {
        TRY(history_undo(&session->history, &session->state, call->error));
    } else if (call->request == REQUEST_REDO) {
        TRY(history_redo(&session->history, &session->state, call->error));
    } else {
        if (enters_script(call)) {
            TRY(record_step(call, session));
        }
        session_set_state(session, call->state);
    }

    if (call->binding.key != NULL) {
        session_bind(session, call->binding);
    }
    session->settings = call->settings;
    session_set_lesson(session, call->lesson);
    if (!call->arguments.command->checks_previous) {
        session_set_last_report(session, call->report);
    }
    job->outcome.report = call->report;
    job->outcome.silent = job->starts_up;
    job->outcome.narrates = call->narrates;
    job->outcome.quits = call->request == REQUEST_QUIT;
    job->outcome.saved = call->request == REQUEST_SAVED;
    return STATUS_OK;
}
