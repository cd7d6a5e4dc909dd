/* Drawing the parameters: as a list in a box, or as a strip under the plot. */
#include "../explorer.h"

#include "base/macros.h"
#include "base/text.h"
#include "session/results.h"

#include <string.h>

enum {
    HELP_LINES = 3,
    ARROW_WIDTH = 2,
    NARROWEST_RESULTS = 18,
};

/* The controls that are not folded away. */
typedef struct Shown {
    Explorer *explorer;
    Form form;
    size_t *places; /* in the form */
    size_t count;
    size_t cursor; /* among these; `count` on the line of results */
    bool focused;
} Shown;

static bool is_folded(const Control *control) {
    return control->dial->option->folded && !control->is_subjects;
}

static bool is_at_default(const Dial *dial) {
    const char *fallback = dial->option->fallback;
    double value;
    double usual;
    return fallback == NULL || dial->value == NULL || text_equal(dial->value, fallback) ||
           (number_parse(dial->value, strlen(dial->value), &value) &&
            number_parse(fallback, strlen(fallback), &usual) && value == usual);
}

/* The fold is open while the cursor is in it. */
static Shown list_shown(Explorer *explorer, Arena *arena) {
    Shown shown = {.explorer = explorer,
                   .form = parameters_form(explorer, arena),
                   .focused = explorer->focus == PANE_PARAMETERS};
    const Form *form = &shown.form;
    const size_t selected = explorer->parameters.selected;
    const bool is_open = selected < form->count && is_folded(&form->controls[selected]);

    for (size_t place = 0; place < form->count; place++) {
        const Control *control = &form->controls[place];
        if (is_open || !is_folded(control) || !is_at_default(control->dial)) {
            ARENA_APPEND(arena, shown.places, shown.count, place);
            shown.cursor += place < selected;
        }
    }
    shown.cursor = size_min(shown.cursor, shown.count);
    return shown;
}

int parameters_height(Explorer *explorer) {
    SCRATCH(scratch);
    const Shown shown = list_shown(explorer, scratch);
    return (int)shown.count + (shown.count < shown.form.count) + HELP_LINES + 1;
}

static void select_control(Explorer *explorer, int place) {
    explorer->parameters.selected = (size_t)place;
}

static Area paint_target(const Shown *shown, Area line, Pen pen, const char *text, MouseAct act,
                         int argument) {
    const Area rest = paint_text(line, pen, text);
    mouse_add_text(shown->explorer, line, rest, act, argument);
    return rest;
}

static const Dial *dial_at(const Shown *shown, size_t index) {
    return shown->form.controls[shown->places[index]].dial;
}

static const char *value_of(const Dial *dial) {
    return dial->value ?: dial->option->type == OPTION_RESULT ? "features" : "-";
}

/* The name is padded to `names` cells. In a strip, only the chosen dial keeps room for arrows. */
static Area draw_dial(const Shown *shown, size_t index, Area line, int names) {
    SCRATCH(scratch);
    const Dial *dial = dial_at(shown, index);
    const size_t place = shown->places[index];
    const char *name = arena_format(scratch, "%-*s ", names, dial->name);
    if (index != shown->cursor) {
        line = paint_target(shown, line, PEN_FAINT, name, select_control, (int)place);
        line = paint_text(line, PEN_PLAIN, names > 0 ? "  " : "");
        return paint_target(shown, line, PEN_PLAIN, value_of(dial), select_control, (int)place);
    }
    line = paint_target(shown, line, PEN_BOLD, name, select_control, (int)place);
    line = paint_target(shown, line, PEN_FOCUS, area_glyph(line, "◂ ", "< "), parameters_step, -1);
    line = paint_text(line, shown->focused ? PEN_CURSOR : PEN_PLAIN, value_of(dial));
    return paint_target(shown, line, PEN_FOCUS, area_glyph(line, " ▸", " >"), parameters_step, 1);
}

static const char *more_words(size_t count, Area area, Arena *arena) {
    return arena_format(arena, "%zu more%s", count, area_glyph(area, " ↓", ""));
}

/* Stands for the controls from `end` on, and for those that are folded. */
static void draw_more(const Shown *shown, size_t first, size_t end, Area line) {
    SCRATCH(scratch);
    const size_t hidden = shown->form.count - end;
    size_t place = end > first ? shown->places[first] : 0;
    for (size_t index = first; index < end && shown->places[index] == place; index++) {
        place++;
    }
    if (hidden > 0) {
        paint_target(shown, line, PEN_FAINT, more_words(hidden, line, scratch), select_control,
                     (int)place);
    }
}

static const char *result_label(const State *state, const Result *result, Arena *arena) {
    return arena_format(arena, "%s%s", result->name,
                        results_staleness(state, result) != NULL ? "(stale)" : "");
}

/* Only those of this table are named. They scroll so that the one on show stays in sight. */
static void draw_results(const Shown *shown, Area line, bool at_right) {
    static const char title[] = "results";
    SCRATCH(scratch);
    const State *state = explorer_state(shown->explorer);
    const bool selected = shown->focused && shown->cursor == shown->count;
    size_t first = state->result_count;
    int used = (int)strlen(title);

    for (bool seen = shown->form.result == NULL; first > 0; first--) {
        const Result *result = state->results[first - 1].result;
        const int width = 1 + (int)text_width(result_label(state, result, scratch));
        if (result->dataset != state->dataset->serial || (seen && used + width > line.width)) {
            break;
        }
        used += width;
        seen = seen || result == shown->form.result;
    }
    const char *none = first == state->result_count ? " none yet" : "";
    used += (int)strlen(none);
    line = area_part(line, at_right ? line.width - used : 0, 0, line.width, 1);
    line = paint_text(line, selected ? PEN_FOCUS : PEN_FAINT, title);
    paint_text(line, PEN_FAINT, none);

    for (size_t index = first; index < state->result_count; index++) {
        const Result *result = state->results[index].result;
        const Pen other = results_staleness(state, result) != NULL ? PEN_FAINT : PEN_PLAIN;
        const Pen own = selected ? PEN_CURSOR : PEN_FOCUS;
        const char *label = result_label(state, result, scratch);
        line = paint_text(line, PEN_PLAIN, " ");
        line = paint_target(shown, line, result == shown->form.result ? own : other, label,
                            plot_show_result, (int)index);
    }
}

static const char *staleness(const Shown *shown) {
    const Result *result = shown->form.result;
    return result != NULL ? results_staleness(explorer_state(shown->explorer), result) : NULL;
}

static const char *first_clause(const char *help, Arena *arena) {
    return arena_slice(arena, help, strcspn(help, ";"));
}

static const char *explain(const Shown *shown, Arena *arena) {
    if (staleness(shown) != NULL) {
        return arena_format(arena, "Stale: %s. R runs it again.", staleness(shown));
    }
    if (shown->cursor == shown->count) {
        return "Arrows show another result";
    }
    const Control *control = &shown->form.controls[shown->places[shown->cursor]];
    const char *help = control->dial->help;
    return control->is_subjects ? arena_format(arena, "%s; the %s follows",
                                               first_clause(help, arena), shown->form.command->name)
                                : help;
}

static void draw_list(const Shown *shown, Area inside) {
    SCRATCH(scratch);
    Page page = {
        .arena = scratch, .width = (size_t)int_max(1, inside.width), .ascii = inside.style.ascii};
    page_add_words(&page, staleness(shown) != NULL ? TONE_WARNING : TONE_FAINT, "",
                   explain(shown, scratch));

    const int help = int_clamp(inside.height - 1 - int_min((int)shown->count, 3), 0, HELP_LINES);
    const size_t room = (size_t)int_max(0, inside.height - 1 - help);
    const size_t lines = size_min(room - (room > 1 && shown->form.count > room), shown->count);
    const size_t first =
        shown->cursor < shown->count && shown->cursor >= lines ? shown->cursor + 1 - lines : 0;
    int names = 0;
    for (size_t index = first; index < first + lines; index++) {
        names = int_max(names, (int)strlen(dial_at(shown, index)->name));
    }
    for (size_t line = 0; line < lines; line++) {
        draw_dial(shown, first + line, area_line(inside, (int)line), names);
    }
    if (lines < room) {
        draw_more(shown, first, first + lines, area_line(inside, (int)lines));
    }
    paint_page(area_part(inside, 0, (int)room, inside.width, help), &page, 0);
    draw_results(shown, area_line(inside, inside.height - 1), false);
}

static const char strip_gap[] = "   ";

static int strip_width(const Shown *shown, size_t first, size_t end) {
    size_t width = 0;
    for (size_t index = first; index < end; index++) {
        const Dial *dial = dial_at(shown, index);
        width += strlen(dial->name) + 1 + text_width(value_of(dial)) + strlen(strip_gap) +
                 (index == shown->cursor ? 2 * ARROW_WIDTH : 0);
    }
    return (int)width;
}

/* The dials scroll so that the chosen one is in sight. */
static void draw_dials_in_line(const Shown *shown, Area line) {
    SCRATCH(scratch);
    const int more = (int)text_width(more_words(shown->form.count, line, scratch));
    size_t first = 0;
    size_t end = shown->cursor < shown->count ? shown->cursor + 1 : 0;
    while (first + 1 < end && strip_width(shown, first, end) + more > line.width) {
        first++;
    }
    while (end < shown->count &&
           strip_width(shown, first, end + 1) +
                   (end + 1 < shown->form.count ? more : -(int)strlen(strip_gap)) <=
               line.width) {
        end++;
    }
    for (size_t index = first; index < end; index++) {
        line = paint_text(draw_dial(shown, index, line, 0), PEN_PLAIN, strip_gap);
    }
    if (line.width >= more) {
        draw_more(shown, first, end, line);
    }
}

static void draw_strip(const Shown *shown, Area frame, Area heading) {
    SCRATCH(scratch);
    if (frame.height == 1 && shown->cursor == shown->count) {
        draw_results(shown, heading, false);
        return;
    }
    draw_dials_in_line(shown, heading);

    const Area line = area_part(frame, 1, 1, frame.width - 2, 1);
    const char *help = explain(shown, scratch);
    if ((int)text_width(help) > line.width) {
        help = first_clause(help, scratch);
    }
    const Area rest = paint_text(line, staleness(shown) != NULL ? PEN_WARNING : PEN_FAINT, help);
    if (rest.width >= NARROWEST_RESULTS) {
        draw_results(shown, area_part(rest, 2, 0, rest.width, 1), true);
    }
}

static void draw(Explorer *explorer, Area frame, Area heading) {
    SCRATCH(scratch);
    const Shown shown = list_shown(explorer, scratch);
    const char *name = shown.form.result != NULL ? shown.form.result->name : "features";

    if (explorer->unboxed[PANE_PARAMETERS]) {
        /* The strip is named after the result alone, to leave room for its options. */
        const Area line = area_line(frame, 0);
        paint_fill(line, PEN_PLAIN);
        const Area rest = paint_text(line, shown.focused ? PEN_FOCUS : PEN_BOLD,
                                     arena_format(scratch, " 2 %s", name));
        draw_strip(&shown, frame, area_part(rest, 3, 0, rest.width - 4, 1));
    } else {
        paint_text(heading, PEN_PLAIN, arena_format(scratch, "%s ", name));
        draw_list(&shown, area_part(frame, 2, 1, frame.width - 3, frame.height - 2));
    }
}

const Pane parameters_pane = {"2 Parameters", draw, NULL, parameters_bindings};
