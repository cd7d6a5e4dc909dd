#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "session/script.h"
#include "shell/call.h"

static Status run(Call *call) {
    const History *history = &call->session->history;
    const char *path = call_text(call, "file");
    if (history->count == 0) {
        return FAIL(call->error, "There is nothing to save yet. Open some data first.");
    }

    BUFFER(script);
    const size_t count = script_write(script, history, path_folder(call->arena, path));
    TRY(buffer_check(script, call->error));
    TRY(file_write(path, script->bytes, script->length, call->task));

    report_text(call->report, "file", path);
    report_count(call->report, "lines", count);
    report_say(call->report, "Saved %s to %s.", text_count(call->arena, count, "command"),
               path_shown(call->arena, path));
    call->request = REQUEST_SAVED;
    return STATUS_OK;
}

const Command command_save = {
    .name = "save",
    .menu = MENU_SESSION,
    .question = QUESTION_KEEPING,
    .summary = "Write the session as a script",
    .help = "Writes the commands that led to the present state, with seeds and defaults spelled "
            "out and the data's checksum. Files are named from the script's folder, so the two "
            "can move together.",
    .example = "kmeans k=3; save penguins.aster",
    .keys = "file, lines",
    .options =
        (const Option[]){
            {"file", OPTION_OUTPUT_FILE, "Where to write", .positional = true, .required = true,
             .choices = CHOICES(".aster")},
            {0},
        },
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .run = run,
};
