#include "base/path.h"
#include "session/script.h"
#include "shell/call.h"

static void report_step(Call *call, const char *deed, const Step *step) {
    const char *line = script_line(call->arena, &step->line, path_working_folder(call->arena));
    report_text(call->report, "line", line);
    report_say(call->report, "%s: %s", deed, line);
}

static Status run_undo(Call *call) {
    const Step *step = history_undoable(&call->session->history);
    if (step == NULL) {
        return FAIL(call->error, "There is nothing to undo.");
    }
    if (step->before == NULL) {
        return FAIL(call->error, "Undo cannot go further back, as older steps were let go to save "
                                 "memory. Save the script, shorten it and source it instead.");
    }
    report_step(call, "Undid", step);
    call->request = REQUEST_UNDO;
    return STATUS_OK;
}

static Status run_redo(Call *call) {
    const Step *step = history_redoable(&call->session->history);
    if (step == NULL) {
        return FAIL(call->error, "There is nothing to redo.");
    }
    report_step(call, "Redid", step);
    call->request = REQUEST_REDO;
    return STATUS_OK;
}

const Command command_undo = {
    .name = "undo",
    .menu = MENU_SESSION,
    .question = QUESTION_HISTORY,
    .summary = "Take back the last change",
    .help =
        "Goes back to before the last command that changed the data or made a result, and takes "
        "it out of the script. Files that were written stay.",
    .example = "kmeans k=3; undo",
    .keys = "line",
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .run = run_undo,
};

const Command command_redo = {
    .name = "redo",
    .menu = MENU_SESSION,
    .question = QUESTION_HISTORY,
    .summary = "Bring back what undo took",
    .help = "Reverses the last undo, unless something has been changed since.",
    .example = "kmeans k=3; undo; redo",
    .keys = "line",
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .run = run_redo,
};
