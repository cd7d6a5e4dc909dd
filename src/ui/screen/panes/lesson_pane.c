/* The lesson's present step. It stands in for the data pane until that has the focus. */
#include "../explorer.h"

static void write_step(const Lesson *lesson, Page *page) {
    const LessonStep *step = &lesson->steps[lesson->current];
    if (lesson->current == 0) {
        page_add_words(page, TONE_HEADING, "", lesson->title);
    }
    page_add_words(page, TONE_PLAIN, "", step->introduction);
    if (step->commands[0] != '\0') {
        page_add_words(page, TONE_COMMAND, page->ascii ? "> " : "› ", step->commands);
    }
    page_add_words(page, TONE_PLAIN, "", step->notice);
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
    paint_footer(frame, PEN_FOCUS,
                 lesson->current + 1 < lesson->count ? "} next  { back" : "} end  { back", false);
    if (explorer->lesson_scrolled < hidden) {
        paint_footer(frame, PEN_FOCUS, explorer->focus == PANE_LESSON ? "more" : "more: 5", true);
    }
}

static void scroll_lines(Explorer *explorer, int lines) {
    explorer->lesson_scrolled += lines;
}

static const Binding bindings[] = {
    {{KEY_RIGHT, 'l', '\r'},
     "←→ h l",
     "the previous or the next step",
     "step",
     .command = "lesson next"},
    {{KEY_LEFT, 'h'}, .command = "lesson back"},
    {{KEY_DOWN, 'j'}, "↑↓ k j", "scroll", "scroll", .act = scroll_lines, 1},
    {{KEY_UP, 'k'}, .act = scroll_lines, -1},
    {{'x'}, "x", "leave the lesson", "leave", .command = "lesson stop"},
    {{0}},
};

const Pane lesson_pane = {"5 Lesson", draw, NULL, bindings};
