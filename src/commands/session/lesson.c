#include "base/path.h"
#include "base/text.h"
#include "lesson_attempt.h"
#include "session/script.h"

#include <ctype.h>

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
            if (index + 1 < count) {
                lesson->sequel = index + 2;
                lesson->sequel_title = files[index + 1].title;
            }
            return arena_check(arena, call->error);
        }
        text_offer(&nearest, files[index].name);
    }
    return FAIL(call->error, "There is no lesson %.80s. The nearest is %s; lesson lists them all.",
                name, nearest.best ?: "none");
}

/* The session's lesson is shared, so the call goes on with a copy. */
static Status take_copy(Call *call, const Lesson *from, Lesson **copy) {
    *copy = ARENA_COPY(call->arena, Lesson, from, 1);
    LessonStep *steps = ARENA_COPY(call->arena, LessonStep, from->steps, from->count);
    arena_hold(call->arena, from->arena);
    TRY(arena_check(call->arena, call->error));

    (*copy)->arena = call->arena;
    (*copy)->steps = steps;
    (*copy)->said = call->report;
    call->lesson = *copy;
    return STATUS_OK;
}

static void run_next(Call *call, const char *statements) {
    call->request = REQUEST_SCRIPT;
    call->script = arena_format(call->arena, "%s%s", call->script ?: "", statements);
    call->script_name = "lesson";
    call->script_folder = call->lesson->folder;
}

static void undo_to_step(Call *call, const LessonStep *step) {
    size_t changes = lesson_count_changes(&call->session->history);
    for (; changes > step->changes_before; changes--) {
        run_next(call, "undo\n");
    }
}

static bool runs_through(const Call *call) {
    return call_choice(call, "pace") == 1;
}

static void show(Call *call, Lesson *lesson) {
    const LessonStep *step = lesson_step(lesson);
    lesson->phase = LESSON_SHOWN;
    lesson->response = step->kind == LESSON_ASKS
                           ? arena_format(call->arena, "The answer is %c).", step->answer)
                           : NULL;
    const bool goes_on = runs_through(call) && !lesson_is_finished(lesson);
    run_next(call, arena_format(call->arena, "%s\nlesson notice\n%s", step->commands,
                                goes_on ? "lesson next pace=all" : ""));
}

static void say_how_to_go_on(Call *call, const Lesson *lesson) {
    if (lesson_awaits(lesson, LESSON_ASKS)) {
        report_aside(call->report, "Answer with lesson a to lesson %c, or see with lesson next.",
                     lesson_step(lesson)->last_choice);
    } else if (lesson_awaits(lesson, LESSON_SETS)) {
        report_aside(call->report, "Run your commands, and lesson next checks them. With none, it "
                                   "shows a way.");
    } else if (!lesson_is_finished(lesson)) {
        report_aside(call->report, "Try any command, then go on with lesson next, or lesson back.");
    } else if (lesson->sequel > 0) {
        report_aside(call->report, "That was the last step. lesson %zu goes on: %s.",
                     lesson->sequel, lesson->sequel_title);
    } else {
        report_aside(call->report, "That was the last step. lesson lists the others.");
    }
}

/* Going back undoes the step, and any experiments since, before it runs again. */
static void go_to(Call *call, Lesson *lesson, size_t target, bool back) {
    LessonStep *step = &lesson->steps[target];
    if (back) {
        undo_to_step(call, step);
    } else {
        step->changes_before = lesson_count_changes(&call->session->history);
    }
    lesson->current = target;
    lesson->phase = LESSON_WAITING;
    lesson->response = NULL;

    report_text(call->report, "title", lesson->title);
    report_count(call->report, "step", target + 1);
    report_count(call->report, "steps", lesson->count);
    report_aside(call->report, "%s: step %zu of %zu", lesson->title, target + 1, lesson->count);
    report_say(call->report, "%s", step->introduction);
    if (step->kind == LESSON_SHOWS || runs_through(call)) {
        show(call, lesson);
    } else {
        say_how_to_go_on(call, lesson);
    }
}

static void give_notice(Call *call, const Lesson *lesson) {
    const char *notice = lesson_step(lesson)->notice;
    if (lesson->response != NULL) {
        report_say(call->report, "%s", lesson->response);
    }
    if (lesson->phase != LESSON_WAITING && notice[0] != '\0') {
        report_say(call->report, "%s", notice);
    }
    say_how_to_go_on(call, lesson);
}

static Status take_prediction(Call *call, Lesson *lesson, char choice) {
    const LessonStep *step = lesson_step(lesson);
    if (!lesson_awaits(lesson, LESSON_ASKS)) {
        return FAIL(call->error, "This step asks for no prediction. Go on with lesson next.");
    }
    if (choice < 'a' || choice > step->last_choice) {
        return FAIL(call->error, "Choose from a to %c.", step->last_choice);
    }
    report_value(call->report, value_truth("right", choice == step->answer));
    show(call, lesson);
    lesson->response = choice == step->answer
                           ? arena_format(call->arena, "Right: %c.", choice)
                           : arena_format(call->arena, "Not %c, but %c.", choice, step->answer);
    return STATUS_OK;
}

static Status check_attempt(Call *call, Lesson *lesson) {
    const char *fault;
    TRY(lesson_judge_attempt(call, lesson_step(lesson), &fault));
    report_value(call->report, value_truth("right", fault == NULL));
    if (fault != NULL) {
        lesson->response = arena_format(call->arena, "Not yet. %s", fault);
    } else {
        lesson->response = "Right.";
        lesson->phase = LESSON_SOLVED;
    }
    give_notice(call, lesson);
    return STATUS_OK;
}

static void stop(Call *call) {
    call->lesson = NULL;
    call->narrates = false;
    report_say(call->report, "The lesson is over; its results are still yours to explore.");
}

static Status go_on(Call *call, Lesson *lesson) {
    const bool has_tried = call->session->last_report != call->session->lesson->said;
    if (lesson_awaits(lesson, LESSON_SETS) && has_tried && !runs_through(call)) {
        return check_attempt(call, lesson);
    }
    if (lesson->phase == LESSON_WAITING) {
        show(call, lesson);
    } else if (lesson_is_finished(lesson)) {
        stop(call);
    } else {
        go_to(call, lesson, lesson->current + 1, false);
    }
    return STATUS_OK;
}

static bool is_letter(const char *word) {
    return isalpha((unsigned char)word[0]) && word[1] == '\0';
}

static Status move(Call *call, const char *word) {
    if (call->lesson == NULL) {
        return FAIL(call->error, "No lesson is under way. Start one with lesson 1.");
    }
    Lesson *lesson;
    TRY(take_copy(call, call->lesson, &lesson));
    if (is_letter(word)) {
        return take_prediction(call, lesson, (char)tolower((unsigned char)word[0]));
    }
    if (text_equal(word, "next")) {
        return go_on(call, lesson);
    }
    if (text_equal(word, "back")) {
        go_to(call, lesson, lesson->current - (lesson->current > 0), true);
    } else if (text_equal(word, "notice")) {
        give_notice(call, lesson);
    } else {
        stop(call);
    }
    return STATUS_OK;
}

static Status run(Call *call) {
    const char *name = call_text(call, "name");
    if (name == NULL) {
        return list_lessons(call);
    }
    call->narrates = true;
    if (text_equal(name, "next") || text_equal(name, "back") || text_equal(name, "notice") ||
        text_equal(name, "stop") || is_letter(name)) {
        return move(call, name);
    }
    Lesson loaded;
    Lesson *lesson;
    TRY(load(call, name, &loaded));
    TRY(take_copy(call, &loaded, &lesson));
    go_to(call, lesson, 0, false);
    return STATUS_OK;
}

const Command command_lesson = {
    .name = "lesson",
    .menu = MENU_SESSION,
    .question = QUESTION_LEARNING,
    .summary = "Step through a guided lab",
    .help = "Lists the lessons, or starts one by number, name or file. Each step says a little, "
            "runs its commands and points out what to notice. Some first ask for a prediction, "
            "which lesson a, b or c gives, and some set a task, which lesson next checks. Try "
            "anything in between; lesson next and lesson back move on, and lesson stop ends it.",
    .example = "lesson 1; lesson next",
    .keys = "lessons, or title, step, steps, or right",
    .options =
        (const Option[]){
            {"name", OPTION_TEXT, "A lesson, a choice, or next, back, notice or stop",
             .positional = true},
            {"pace", OPTION_CHOICE, "One step, or all the rest", "step",
             .choices = CHOICES("step", "all")},
            {0},
        },
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .run = run,
};
