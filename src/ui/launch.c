#include "launch.h"

#include "base/path.h"
#include "base/text.h"
#include "session/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

Status launch_submission(const Launch *launch, bool is_script, Arena *arena, Submission *submission,
                         Error *error) {
    const char *file = launch->file;
    *submission = (Submission){.text = ""};

    if (launch->commands != NULL) {
        *submission = (Submission){.text = launch->commands, .origin = "-c"};
    } else if (file != NULL && (is_script || text_ends_with(file, ".aster"))) {
        TRY(script_read(file, arena, &submission->text, error));
        submission->origin = file;
        submission->folder = path_folder(arena, file);
    } else if (file != NULL) {
        submission->text = script_protect_dollars(
            arena, arena_format(arena, "open %s", script_quote(arena, file)));
    }
    return arena_check(arena, error);
}

Submission launch_preferences(const Launch *launch, Arena *arena) {
    const char *folder = getenv("XDG_CONFIG_HOME") ?: "";
    const char *path = path_resolve(
        arena, NULL,
        arena_format(arena, "%s/asterism/startup.aster", folder[0] == '/' ? folder : "~/.config"));
    const char *text;
    Error absent;
    if (script_read(path, arena, &text, &absent) != STATUS_OK) {
        return (Submission){.text = ""};
    }

    BUFFER(script);
    buffer_format(script, "%s\nset%s", text, launch->ascii_named ? " ascii=on" : "");
    buffer_add(script,
               launch->color_named || *(getenv("NO_COLOR") ?: "") != '\0' ? " color=off" : "");
    if (launch->settings.threads > 0) {
        buffer_format(script, " threads=%zu", launch->settings.threads);
    }
    return (Submission){.text = buffer_keep(script, arena), .origin = path, .starts_up = true};
}

void launch_end(Engine *engine, ExitStatus status) {
    if (!engine_stop(engine)) {
        fflush(stdout);
        _exit((int)status);
    }
    engine_destroy(engine);
}
