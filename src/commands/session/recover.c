#include "base/path.h"
#include "base/text.h"
#include "session/journal.h"
#include "shell/call.h"

static void list_leftovers(Call *call, const Leftover *leftovers, size_t count) {
    Grid *grid = report_grid(call->report, "work", NULL);
    grid_column(grid, "", GRID_COUNT, 0);
    grid_column(grid, "data", GRID_TEXT, 0);
    grid_column(grid, "unsaved", GRID_TEXT, 0);
    for (size_t index = 0; index < count; index++) {
        grid_number(grid, (double)index + 1);
        grid_text(grid, leftovers[index].name);
        grid_text(grid, journal_describe(&leftovers[index], call->arena));
    }
    report_aside(call->report, "recover 1 brings back the first.");
}

/* By number, by its data's name, or by its file's name, which no other session can change. */
static const Leftover *find_leftover(const Leftover *leftovers, size_t count, const char *wanted) {
    for (size_t index = 0; index < count; index++) {
        if (text_equal(wanted, number_exact((double)index + 1).text) ||
            text_equal(wanted, leftovers[index].name) ||
            text_equal(wanted, path_name(leftovers[index].path))) {
            return &leftovers[index];
        }
    }
    return NULL;
}

static Status run(Call *call) {
    size_t count;
    const Leftover *leftovers = journal_leftovers(call->arena, &count);
    report_count(call->report, "found", count);

    if (call_has(call, "which")) {
        const Leftover *leftover = find_leftover(leftovers, count, call_text(call, "which"));
        if (leftover == NULL) {
            return FAIL(call->error, "There is no such work to recover. recover alone lists it.");
        }
        report_say(call->report, "Recovering the work on %s from %s.", leftover->name,
                   leftover->path);
        call->request = REQUEST_SCRIPT;
        call->script = leftover->script;
        call->script_name = "recovery";
        call->script_recovers = true;
    } else if (count > 0) {
        report_say(call->report, "There is unsaved work from %s.",
                   text_count(call->arena, count, "session"));
        list_leftovers(call, leftovers, count);
    } else {
        report_say(call->report, "There is no work to recover.");
    }
    return STATUS_OK;
}

const Command command_recover = {
    .name = "recover",
    .menu = MENU_SESSION,
    .question = QUESTION_KEEPING,
    .summary = "Bring back work that was not saved",
    .help = "Lists the sessions that ended without saving, whether by quitting, a dropped "
            "connection or a kill, or runs one of them again. Files that it wrote are left as they "
            "are now.",
    .example = "recover",
    .keys = "found",
    .options =
        (const Option[]){
            {"which", OPTION_TEXT, "Its number in the list, or its data's name", .positional = true,
             .is_phrase = true},
            {0},
        },
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .run = run,
};
