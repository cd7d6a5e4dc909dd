#include "base/text.h"
#include "shell/call.h"

#include <stdlib.h>
#include <string.h>

static bool is_key_name(const char *key) {
    const size_t length = strlen(key);
    char *end = NULL;
    const long number = key[0] == 'F' && length > 1 ? strtol(key + 1, &end, 10) : 0;
    const bool is_function =
        end != NULL && *end == '\0' && key[1] != '0' && number >= 1 && number <= 12;
    /* The terminal sends Tab, Enter and Backspace as these letters, and two more stop and suspend.
     */
    const bool is_control = length == 3 && text_starts_with(key, "C-") && key[2] >= 'a' &&
                            key[2] <= 'z' && strchr("chijmz", key[2]) == NULL;
    return is_function || is_control ||
           (length == 1 && key[0] > ' ' && key[0] < 0x7f && key[0] != ':');
}

static Status run(Call *call) {
    const char *key = call_text(call, "key");
    if (!is_key_name(key)) {
        return FAIL(call->error,
                    "%.80s cannot be bound. Name a character other than a colon, F1 to "
                    "F12, or a control key such as C-g.",
                    key);
    }
    call->binding = (KeyBinding){key, call_text(call, "commands")};
    report_say(call->report, "On the full screen, %s now runs: %s", key, call->binding.commands);
    return STATUS_OK;
}

const Command command_bind = {
    .name = "bind",
    .menu = MENU_SESSION,
    .question = QUESTION_SETTING,
    .summary = "Give a key commands of your own",
    .help = "Makes a key of the full screen run commands, in every pane. If they end in a space or "
            "=, the key puts them in the prompt instead. Put set and bind lines in "
            "~/.config/asterism/startup.aster to keep them.",
    .example = "bind F5 \"gmm k=3; verdict\"",
    .options =
        (const Option[]){
            {"key", OPTION_TEXT, "A character, F1 to F12, or C- and a letter", .positional = true,
             .required = true},
            {"commands", OPTION_TEXT, "What it runs, in quotes", .positional = true,
             .required = true},
            {0},
        },
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .is_preference = true,
    .run = run,
};
