/* The lesson's present step. It stands in for the data pane until that has the focus. */
#include "../explorer.h"

#include "base/macros.h"

static void write_step(const Lesson *lesson, Page *page) {
    const LessonStep *step = &lesson->steps[lesson->current];
    if (lesson->current == 0) {
        page_add_words(page, TONE_HEADING, "", lesson->title);
    }
    page_add_words(page, TONE_PLAIN, "", step->introduction);
    if (step->commands[0] != '\0' && lesson->phase == LESSON_SHOWN) {
        page_add_words(page, TONE_COMMAND, page->ascii ? "> " : "› ", step->commands);
    }
    if (lesson->response != NULL) {
        page_add_words(page, TONE_HEADING, "", lesson->response);
    }
    if (lesson->phase != LESSON_WAITING) {
        page_add_words(page, TONE_PLAIN, "", step->notice);
    }
    if (lesson_is_finished(lesson) && lesson->sequel > 0) {
        page_add_words(page, TONE_FAINT, "",
                       arena_format(page->arena, "Next: %s.", lesson->sequel_title));
    }
}

static const char *name_keys(const Session *session, Arena *arena) {
    const Lesson *lesson = session->lesson;
    if (lesson_awaits(lesson, LESSON_ASKS)) {
        return arena_format(arena, "a-%c answer  } see", lesson_step(lesson)->last_choice);
    }
    if (lesson_awaits(lesson, LESSON_SETS)) {
        return session->last_report != lesson->said ? "} check  { back" : ": type  } show me";
    }
    if (!lesson_is_finished(lesson)) {
        return "} next  { back";
    }
    return lesson->sequel > 0 ? arena_format(arena, "} lesson %zu  { back", lesson->sequel)
                              : "} end  { back";
}

static void draw(Explorer *explorer, Area frame, Area heading) {
    const Lesson *lesson = engine_session(explorer->engine)->lesson;
    const Area inside = area_inside(frame);
    SCRATCH(scratch);
    Page page = {.arena = scratch, .width = (size_t)inside.width, .ascii = frame.style.ascii};
    write_step(lesson, &page);

    const int hidden = int_max(0, (int)page.line_count - inside.height);
    explorer->lesson_scrolled = int_clamp(explorer->lesson_scrolled, 0, hidden);
    paint_text(heading, PEN_PLAIN,
               arena_format(scratch, "step %zu of %zu ", lesson->current + 1, lesson->count));
    paint_page(inside, &page, (size_t)explorer->lesson_scrolled);
    paint_footer(frame, PEN_FOCUS, name_keys(engine_session(explorer->engine), scratch), false);
    if (explorer->lesson_scrolled < hidden) {
        paint_footer(frame, PEN_FOCUS, explorer->focus == PANE_LESSON ? "more" : "more: 5", true);
    }
}

static void scroll_lines(Explorer *explorer, int lines) {
    explorer->lesson_scrolled += lines;
}

void lesson_go_on(Explorer *explorer, int argument UNUSED) {
    const Lesson *lesson = engine_session(explorer->engine)->lesson;
    if (lesson != NULL && lesson_is_finished(lesson) && lesson->sequel > 0) {
        explorer_run(explorer, "lesson %zu", lesson->sequel);
    } else {
        explorer_run(explorer, "lesson next");
    }
}

static bool asks(const Explorer *explorer) {
    return lesson_awaits(engine_session(explorer->engine)->lesson, LESSON_ASKS);
}

bool lesson_take_choice(Explorer *explorer, int key) {
    const bool chooses = asks(explorer) && explorer->focus == PANE_LESSON && key >= 'a' &&
                         key <= lesson_step(engine_session(explorer->engine)->lesson)->last_choice;
    if (chooses) {
        explorer_run(explorer, "lesson %c", key);
    }
    return chooses;
}

static const Binding bindings[] = {
    {{KEY_RIGHT, 'l', '\r'},
     "←→ h l",
     "the previous or the next step",
     "step",
     .command = "lesson next",
     lesson_go_on},
    {{KEY_LEFT, 'h'}, .command = "lesson back"},
    {{KEY_DOWN, 'j'}, "↑↓ k j", "scroll", "scroll", .act = scroll_lines, 1},
    {{KEY_UP, 'k'}, .act = scroll_lines, -1},
    {{'x'}, "x", "leave the lesson", "leave", .command = "lesson stop"},
    {{0}},
};

const Pane lesson_pane = {"5 Lesson", draw, NULL, bindings};
