#include "../explorer.h"

#include "base/macros.h"
#include "base/text.h"
#include "session/results.h"
#include "session/script.h"
#include "session/space.h"
#include "shell/stepping.h"

#include <string.h>

enum {
    HELP_LINES = 2,
};

/* The command on show, with those of its options that arrows can step. */
typedef struct Form {
    const Result *result; /* NULL while it is the choice of features */
    const Command *command;
    Dials dials;
} Form;

static const char *shown_line(Explorer *explorer, const Result *result, Arena *arena) {
    ParametersPane *pane = &explorer->parameters;
    const State *state = explorer_state(explorer);
    if (!engine_is_busy(explorer->engine)) {
        buffer_truncate(&pane->pending, 0);
    }
    if (pane->pending.length > 0 || result != NULL) {
        return pane->pending.length > 0 ? arena_text(arena, buffer_text(&pane->pending))
                                        : result->line;
    }
    ColumnList columns = {0};
    Error none;
    const bool found =
        state->dataset && space_feature_columns(state, arena, &columns, &none) == STATUS_OK;
    return found ? space_use_line(state, &columns, arena) : "";
}

static Form read_form(Explorer *explorer, Arena *arena) {
    const State *state = explorer_state(explorer);
    Form form = {.result = state->view.of != NULL ? results_find(state, state->view.of) : NULL};
    const Language *language = engine_language(explorer->engine);
    Arguments *arguments = ARENA_NEW(arena, Arguments);
    Error unreadable;
    if (arguments == NULL || arguments_parse(language, shown_line(explorer, form.result, arena),
                                             NULL, arena, arguments, &unreadable) != STATUS_OK) {
        return (Form){0};
    }
    form.command = arguments->command;
    form.dials = stepping_dials(language, arguments, arena);

    ParametersPane *pane = &explorer->parameters;
    const bool on_results = pane->selected == SIZE_MAX || form.dials.count == 0;
    pane->selected = on_results ? SIZE_MAX : form.command == pane->command ? pane->selected : 0;
    pane->command = form.command;
    return form;
}

const Command *parameters_command(Explorer *explorer) {
    SCRATCH(scratch);
    return read_form(explorer, scratch).command;
}

int parameters_height(Explorer *explorer) {
    SCRATCH(scratch);
    return (int)read_form(explorer, scratch).dials.count + HELP_LINES + 1;
}

void parameters_free(ParametersPane *parameters) {
    buffer_free(&parameters->pending);
}

static void step_value(Explorer *explorer, int steps);

static void select_dial(Explorer *explorer, int index) {
    explorer->parameters.selected = (size_t)index;
}

static Area draw_arrow(Explorer *explorer, Area line, const char *arrow, int steps) {
    const Area rest = paint_text(line, PEN_FOCUS, arrow);
    mouse_add_text(explorer, line, rest, step_value, steps);
    return rest;
}

static void draw_dial(Explorer *explorer, const Dial *dial, Area line, int names, bool selected,
                      bool focused) {
    paint_text(line, selected ? PEN_BOLD : PEN_PLAIN, dial->name);
    line = area_part(line, names + 1, 0, line.width, 1);
    line = selected ? draw_arrow(explorer, line, area_glyph(line, "◂ ", "< "), -1)
                    : paint_text(line, PEN_FOCUS, "  ");
    line = paint_text(line, selected && focused ? PEN_CURSOR : PEN_PLAIN, dial->value ?: "-");
    draw_arrow(explorer, line, selected ? area_glyph(line, " ▸", " >") : "", 1);
}

/* They scroll so that the selected one is in sight. Returns how many are left out below. */
static size_t draw_dials(Explorer *explorer, const Dials *dials, Area area, size_t selected,
                         bool focused) {
    const size_t lines = size_min((size_t)area.height, dials->count);
    const size_t first = selected < dials->count && selected >= lines ? selected + 1 - lines : 0;
    int names = 0;
    for (size_t index = first; index < first + lines; index++) {
        names = int_max(names, (int)strlen(dials->items[index].name));
    }
    for (size_t line = 0; line < lines; line++) {
        mouse_add_target(explorer, area_line(area, (int)line), select_dial, (int)(first + line));
        draw_dial(explorer, &dials->items[first + line], area_line(area, (int)line), names,
                  first + line == selected, focused);
    }
    return lines > 0 ? dials->count - first - lines : 0;
}

static const char *result_label(const State *state, const Result *result, Arena *arena) {
    return arena_format(arena, " %s%s", result->name,
                        results_staleness(state, result) != NULL ? "(stale)" : "");
}

/* Only those of this table are named. They scroll so that the one on show stays in sight. */
static void draw_results(Explorer *explorer, const Result *shown, Area line, bool selected) {
    const State *state = explorer_state(explorer);
    SCRATCH(scratch);
    size_t oldest = 0;
    while (oldest < state->result_count &&
           state->results[oldest].result->dataset != state->dataset->serial) {
        oldest++;
    }
    line = paint_text(line, selected ? PEN_FOCUS : PEN_FAINT, "results");
    paint_text(line, PEN_FAINT, oldest == state->result_count ? " none yet" : "");

    size_t first = state->result_count;
    int used = 0;
    for (bool seen = shown == NULL; first > oldest; first--) {
        const Result *result = state->results[first - 1].result;
        const int width = (int)text_width(result_label(state, result, scratch));
        if (seen && used + width > line.width) {
            break;
        }
        used += width;
        seen |= result == shown;
    }

    for (size_t index = first; index < state->result_count; index++) {
        const Result *result = state->results[index].result;
        const char *label = result_label(state, result, scratch);
        const Pen pen = results_staleness(state, result) != NULL ? PEN_FAINT : PEN_PLAIN;
        line = paint_text(line, PEN_PLAIN, " ");
        mouse_add_target(explorer, area_part(line, 0, 0, (int)text_width(label + 1), 1),
                         plot_show_result, (int)index);
        line = paint_text(line,
                          result != shown ? pen
                          : selected      ? PEN_CURSOR
                                          : PEN_FOCUS,
                          label + 1);
    }
}

static const char *explain(const Explorer *explorer, const Form *form, Arena *arena) {
    const State *state = explorer_state(explorer);
    const char *reason = form->result != NULL ? results_staleness(state, form->result) : NULL;
    const size_t selected = explorer->parameters.selected;
    if (reason != NULL) {
        return arena_format(arena, "Stale: %s. R runs it again.", reason);
    }
    return selected < form->dials.count ? form->dials.items[selected].help
                                        : "Arrows show another result";
}

static void draw(Explorer *explorer, Area frame, Area heading) {
    SCRATCH(scratch);
    const Form form = read_form(explorer, scratch);
    const Area inside = area_part(frame, 2, 1, frame.width - 3, frame.height - 2);
    const size_t selected = explorer->parameters.selected;
    const bool focused = explorer->focus == PANE_PARAMETERS;
    paint_text(heading, PEN_PLAIN,
               arena_format(scratch, "%s ", form.result ? form.result->name : "features"));

    Page page = {
        .arena = scratch, .width = (size_t)int_max(1, inside.width), .ascii = frame.style.ascii};
    page_add_words(&page, TONE_FAINT, "", explain(explorer, &form, scratch));

    /* A long explanation borrows a line from the options. */
    const int count = (int)form.dials.count;
    const int help = int_clamp(inside.height - 1 - int_min(count, 2), 0,
                               HELP_LINES + (page.line_count > HELP_LINES));
    const int lines = int_min(inside.height - 1 - help, count);
    const size_t hidden = draw_dials(
        explorer, &form.dials, area_part(inside, 0, 0, inside.width, lines), selected, focused);
    if (hidden > 0) {
        paint_footer(frame, focused ? PEN_FOCUS : PEN_FAINT,
                     arena_format(scratch, "%zu more %s", hidden, area_glyph(frame, "↓", "below")),
                     true);
    }
    paint_page(area_part(inside, 0, lines, inside.width, help), &page, 0);
    draw_results(explorer, form.result, area_line(inside, inside.height - 1),
                 focused && selected >= form.dials.count);
}

static void select_option(Explorer *explorer, int step) {
    SCRATCH(scratch);
    const int count = (int)read_form(explorer, scratch).dials.count;
    ParametersPane *pane = &explorer->parameters;
    const int selected = int_clamp((int)size_min(pane->selected, (size_t)count) + step, 0, count);
    pane->selected = selected < count ? (size_t)selected : SIZE_MAX;
}

static void step_value(Explorer *explorer, int steps) {
    SCRATCH(scratch);
    ParametersPane *pane = &explorer->parameters;
    Form form = read_form(explorer, scratch);
    if (pane->selected >= form.dials.count) {
        plot_switch_result(explorer, steps > 0 ? 1 : -1);
        return;
    }
    if (stepping_apply(&form.dials, pane->selected, steps, explorer_state(explorer), form.result,
                       scratch)) {
        const Line line = arguments_line(form.dials.arguments, scratch);
        buffer_truncate(&pane->pending, 0);
        buffer_add(&pane->pending, script_line(scratch, &line, NULL));
        explorer_run_live(explorer, "%s", buffer_text(&pane->pending));
    }
}

static void edit_or_rerun(Explorer *explorer, int edits) {
    SCRATCH(scratch);
    const char *line = shown_line(explorer, read_form(explorer, scratch).result, scratch);
    if (edits) {
        prompt_open_command(explorer, script_protect_dollars(scratch, line));
    } else {
        explorer_run(explorer, "%s", line);
    }
}

static const Binding bindings[] = {
    {{KEY_RIGHT, 'l', '+'},
     "←→ h l",
     "step the value; the plot follows",
     "change",
     .act = step_value,
     1},
    {{KEY_LEFT, 'h', '-'}, .act = step_value, -1},
    {{KEY_SRIGHT, 'L'}, "H L", "ten steps at once", .act = step_value, 10},
    {{KEY_SLEFT, 'H'}, .act = step_value, -10},
    {{KEY_DOWN, 'j'},
     "↑↓ k j",
     "choose an option, or the line of results",
     .act = select_option,
     1},
    {{KEY_UP, 'k'}, .act = select_option, -1},
    {{'\r', '\n', KEY_ENTER}, "Enter", "edit the whole command", .act = edit_or_rerun, 1},
    {{'R'}, "R", "run it again, as when it is stale", .act = edit_or_rerun, 0},
    {{0}},
};

const Pane parameters_pane = {"2 Parameters", draw, NULL, bindings};
