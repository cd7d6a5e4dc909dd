#include "base/path.h"
#include "session/script.h"
#include "shell/call.h"

static Status run(Call *call) {
    const char *path = call_text(call, "file");
    TRY(script_read(path, call->arena, &call->script, call->error));

    call->script_name = path_relative(call->arena, path_working_folder(call->arena), path);
    call->script_folder = path_folder(call->arena, path);
    call->request = REQUEST_SCRIPT;
    report_text(call->report, "file", path);
    return STATUS_OK;
}

const Command command_source = {
    .name = "source",
    .menu = MENU_SESSION,
    .question = QUESTION_KEEPING,
    .summary = "Run a script",
    .help = "Runs a script's commands as if they were typed, and stops at the first that fails. "
            "Its files are looked for from its own folder.",
    .example = "pca; save first.aster; source first.aster",
    .keys = "file",
    .options =
        (const Option[]){
            {"file", OPTION_SCRIPT_FILE, "The script", .positional = true, .required = true},
            {0},
        },
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .run = run,
};
