#include "base/path.h"
#include "base/text.h"
#include "session/script.h"
#include "shell/call.h"

static Status list_lessons(Call *call) {
    size_t count;
    const LessonFile *files = lesson_files(call->arena, &count);
    const char **names = ARENA_ARRAY(call->arena, const char *, count);
    TRY(arena_check(call->arena, call->error));

    Grid *grid = report_grid(call->report, "lessons", NULL);
    grid_column(grid, "", GRID_COUNT, 0);
    grid_column(grid, "", GRID_TEXT, 0);
    grid_column(grid, "", GRID_TEXT, 0);
    for (size_t index = 0; index < count; index++) {
        names[index] = files[index].name;
        grid_number(grid, (double)index + 1);
        grid_text(grid, files[index].name);
        grid_text(grid, files[index].title);
    }
    report_texts(call->report, "lessons", names, count);
    report_aside(call->report, "lesson 1 starts the first, and lesson FILE.aster your own.");
    return STATUS_OK;
}

/* Checks are for a lesson's author, who runs it as a script. */
static Lesson parse(Call *call, const char *text) {
    const char *check = "";
    for (const Command *const *command = call->language->commands; *command != NULL; command++) {
        check = (*command)->checks_previous ? (*command)->name : check;
    }
    return lesson_parse(text, check, call->arena);
}

static Status load(Call *call, const char *name, Lesson *lesson) {
    Arena *arena = call->arena;
    if (text_ends_with(name, ".aster")) {
        const char *path = path_resolve(arena, NULL, name);
        const char *text;
        TRY(script_read(path, arena, &text, call->error));
        *lesson = parse(call, text);
        lesson->path = path;
        lesson->folder = path_folder(arena, path);
        return lesson->count > 0 ? STATUS_OK : FAIL(call->error, "%s is empty.", name);
    }

    size_t count;
    const LessonFile *files = lesson_files(arena, &count);
    Nearest nearest = {.word = name};
    for (size_t index = 0; index < count; index++) {
        if (text_equal_ignoring_case(name, files[index].name) ||
            text_equal(name, number_exact((double)index + 1).text)) {
            *lesson = parse(call, files[index].text);
            return arena_check(arena, call->error);
        }
        text_offer(&nearest, files[index].name);
    }
    return FAIL(call->error, "There is no lesson %.80s. The nearest is %s; lesson lists them all.",
                name, nearest.best ?: "none");
}

static size_t count_changes(const History *history) {
    size_t changes = 0;
    for (size_t index = 0; index < history->count; index++) {
        changes += history->steps[index].changes;
    }
    return changes;
}

/* Going back undoes the step, and any experiments since, before it runs again. */
static Status go_to(Call *call, const Lesson *from, size_t target, bool back) {
    Arena *arena = call->arena;
    Lesson *lesson = ARENA_COPY(arena, Lesson, from, 1);
    LessonStep *steps = ARENA_COPY(arena, LessonStep, from->steps, from->count);
    arena_hold(arena, from->arena);
    TRY(arena_check(arena, call->error));

    BUFFER(script);
    size_t changes = count_changes(&call->session->history);
    for (; back && changes > steps[target].changes_before; changes--) {
        buffer_add(script, "undo\n");
    }
    steps[target].changes_before = changes;
    *lesson = (Lesson){arena, from->title, from->path, from->folder, steps, from->count, target};
    call->lesson = lesson;

    const bool goes_on = call_choice(call, "pace") == 1 && target + 1 < lesson->count;
    buffer_format(script, "%s\nlesson notice\n%s", steps[target].commands,
                  goes_on ? "lesson next pace=all" : "");
    call->request = REQUEST_SCRIPT;
    call->script = buffer_keep(script, arena);
    call->script_name = "lesson";
    call->script_folder = lesson->folder;

    report_text(call->report, "title", lesson->title);
    report_count(call->report, "step", target + 1);
    report_count(call->report, "steps", lesson->count);
    report_aside(call->report, "%s: step %zu of %zu", lesson->title, target + 1, lesson->count);
    report_say(call->report, "%s", steps[target].introduction);
    return STATUS_OK;
}

static Status give_notice(Call *call, const Lesson *lesson) {
    const char *notice = lesson->steps[lesson->current].notice;
    if (notice[0] != '\0') {
        report_say(call->report, "%s", notice);
    }
    report_aside(call->report, "%s",
                 lesson->current + 1 < lesson->count
                     ? "Try any command, then go on with lesson next, or lesson back."
                     : "That was the last step. lesson lists the others.");
    return STATUS_OK;
}

static Status move(Call *call, const char *word) {
    const Lesson *lesson = call->lesson;
    if (lesson == NULL) {
        return FAIL(call->error, "No lesson is under way. Start one with lesson 1.");
    }
    if (text_equal(word, "notice")) {
        return give_notice(call, lesson);
    }
    if (text_equal(word, "back")) {
        return go_to(call, lesson, lesson->current - (lesson->current > 0), true);
    }
    if (text_equal(word, "next") && lesson->current + 1 < lesson->count) {
        return go_to(call, lesson, lesson->current + 1, false);
    }
    call->lesson = NULL;
    call->narrates = false;
    report_say(call->report, "The lesson is over; its results are still yours to explore.");
    return STATUS_OK;
}

static Status run(Call *call) {
    const char *name = call_text(call, "name");
    if (name == NULL) {
        return list_lessons(call);
    }
    call->narrates = true;
    if (text_equal(name, "next") || text_equal(name, "back") || text_equal(name, "notice") ||
        text_equal(name, "stop")) {
        return move(call, name);
    }
    Lesson lesson;
    TRY(load(call, name, &lesson));
    return go_to(call, &lesson, 0, false);
}

const Command command_lesson = {
    .name = "lesson",
    .menu = MENU_SESSION,
    .summary = "Step through a guided lab",
    .help = "Lists the lessons, or starts one by number, name or file. Each step says a little, "
            "runs its commands and points out what to notice. Try anything in between; lesson next "
            "and lesson back move on, and lesson stop ends it.",
    .example = "lesson 1; lesson next",
    .keys = "lessons, or title, step, steps",
    .options =
        (const Option[]){
            {"name", OPTION_TEXT, "A lesson, or next, back, notice or stop", .positional = true},
            {"pace", OPTION_CHOICE, "One step, or all the rest", "step",
             .choices = CHOICES("step", "all")},
            {0},
        },
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .run = run,
};
