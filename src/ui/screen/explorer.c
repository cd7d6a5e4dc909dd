/* What every pane may do: submit a command, leave a notice, or move the focus. */
#include "explorer.h"

#include "session/script.h"

/* Short enough that Ctrl-C still feels immediate. */
static const double quick_command_seconds = 0.08;

/* A third of a frame at 60 Hz, which leaves the rest to paint it on a busy machine. */
static const double unseen_command_seconds = 0.005;

void explorer_notify(Explorer *explorer, const char *format, ...) {
    SCRATCH(scratch);
    va_list arguments;
    va_start(arguments, format);
    buffer_truncate(&explorer->notice, 0);
    buffer_add(&explorer->notice, arena_format_list(scratch, format, arguments));
    va_end(arguments);
    explorer->notice_is_failure = false;
}

void explorer_submit(Explorer *explorer, const Submission *submission) {
    Error error;
    if (!engine_is_busy(explorer->engine)) {
        explorer->keys_wait_until = task_clock() + (submission->live ? 0 : quick_command_seconds);
        explorer->paint_waits_until = task_clock() + unseen_command_seconds;
    }
    if (engine_submit(explorer->engine, submission, &error) != STATUS_OK) {
        output_add_message(&explorer->output, TONE_ERROR, error.message);
    }
}

static void submit_made(Explorer *explorer, bool live, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

static void submit_made(Explorer *explorer, bool live, const char *format, va_list arguments) {
    SCRATCH(scratch);
    const char *text =
        script_protect_dollars(scratch, arena_format_list(scratch, format, arguments));
    explorer_submit(explorer, &(Submission){.text = text, .live = live});
}

void explorer_run(Explorer *explorer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    submit_made(explorer, false, format, arguments);
    va_end(arguments);
}

void explorer_run_live(Explorer *explorer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    submit_made(explorer, true, format, arguments);
    va_end(arguments);
}

void explorer_focus(Explorer *explorer, PaneName pane) {
    if (pane == PANE_LESSON && engine_session(explorer->engine)->lesson == NULL) {
        pane = PANE_DATA;
    }
    if (explorer_state(explorer)->dataset == NULL && pane != PANE_OUTPUT) {
        pane = PANE_START;
    }
    if (pane == PANE_START && explorer->focus != PANE_START) {
        explorer->output.room = ROOM_USUAL;
        start_refresh(explorer);
    }
    if (pane != PANE_OUTPUT && pane != PANE_START) {
        explorer->output.room = ROOM_USUAL;
    }
    if (pane == PANE_OUTPUT && explorer->focus != PANE_OUTPUT) {
        explorer->before_output.focus = explorer->focus;
        explorer->before_output.zoomed = explorer->zoomed;
    }
    explorer->focus = pane;
}

void explorer_leave_output(Explorer *explorer) {
    explorer->zoomed = explorer->before_output.zoomed;
    explorer_focus(explorer, explorer->before_output.focus);
}
