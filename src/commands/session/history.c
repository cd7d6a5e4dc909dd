#include "base/path.h"
#include "session/script.h"
#include "shell/call.h"

static Status run(Call *call) {
    size_t count;
    const char **lines = script_lines(&call->session->history, path_working_folder(call->arena),
                                      call->arena, &count);
    report_texts(call->report, "lines", lines, count);
    if (count == 0) {
        report_say(call->report, "Nothing has been done yet.");
        return STATUS_OK;
    }

    Grid *grid = report_grid(call->report, "history", NULL);
    grid_column(grid, "", GRID_COUNT, 0);
    grid_column(grid, "", GRID_TEXT, 0);
    grid_show_at_most(grid, count);
    for (size_t index = 0; index < count; index++) {
        grid_number(grid, (double)index + 1);
        grid_text(grid, lines[index]);
    }
    return STATUS_OK;
}

const Command command_history = {
    .name = "history",
    .menu = MENU_SESSION,
    .question = QUESTION_HISTORY,
    .summary = "List the commands that led here",
    .help = "Shows the lines that save would write: what was undone or failed is left out, and "
            "defaults and seeds are spelled out.",
    .example = "pca; history",
    .keys = "lines",
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .run = run,
};
