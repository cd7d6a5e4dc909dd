#include "shell/call.h"

static Status run(Call *call) {
    call->request = REQUEST_QUIT;
    return STATUS_OK;
}

const Command command_quit = {
    .name = "quit",
    .menu = MENU_SESSION,
    .question = QUESTION_SETTING,
    .summary = "Leave",
    .help = "Ends the program. Work that was not saved is offered back on the start page.",
    .example = "quit",
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .run = run,
};
