/* The top line, with the menus and what is open; and the bottom line, with keys or progress. */
#include "explorer.h"

#include "../progress.h"
#include "base/macros.h"
#include "base/text.h"
#include "session/results.h"

#include <string.h>

enum {
    ROOM_FOR_FIND = 100,
};

int bars_menu_column(Menu menu) {
    int column = 0;
    for (Menu earlier = 0; earlier < menu; earlier++) {
        column += (int)strlen(menu_name(earlier)) + 2;
    }
    return column;
}

/* Says as much as there is room for. */
static const char *describe_data(const Sheet *sheet, Area room, Arena *arena) {
    const State *state = sheet->state;
    const char *dot = area_glyph(room, " · ", ", ");
    const char *name = state->dataset->name;
    const char *total = text_count(arena, sheet->table.rows, "row");
    const char *rows =
        sheet->listing.count == sheet->table.rows
            ? total
            : arena_format(arena, "%s of %s", number_grouped(sheet->listing.count).text, total);
    if (state->marks.count > 0) {
        rows = arena_format(arena, "%s%s%s marked", rows, dot,
                            number_grouped(state->marks.count).text);
    }
    const char *features = text_count(arena, sheet_chosen_count(sheet), "feature");

    const char *const versions[] = {
        arena_format(arena, "%s%s%s%s%s, %s ", name, dot, rows, dot, features,
                     sheet->preparation ?: "unscaled"),
        arena_format(arena, "%s%s%s%s%s ", name, dot, rows, dot, features),
        arena_format(arena, "%s%s%s ", name, dot, rows),
        arena_format(arena, "%s ", rows),
    };
    size_t version = 0;
    while (version + 1 < COUNT_OF(versions) && (int)text_width(versions[version]) > room.width) {
        version++;
    }
    return versions[version];
}

void bars_draw_top(Explorer *explorer, Area line) {
    SCRATCH(scratch);
    const Overlay *overlay = &explorer->overlay;
    for (Menu menu = 0; menu < MENUS; menu++) {
        const bool open = overlay->kind == OVERLAY_MENU && overlay->menu == menu;
        line = paint_text(line, open ? PEN_CURSOR : PEN_BOLD,
                          arena_format(scratch, " %s ", menu_name(menu)));
    }

    const Sheet *sheet = &explorer->data.sheet;
    if (sheet->state == NULL) {
        return;
    }
    if (sheet->state->real != NULL) {
        line = paint_text(line, (Pen){INK_ACCENT, A_REVERSE | A_BOLD}, " TWIN DATA ");
    }
    paint_right(line, PEN_FAINT, describe_data(sheet, line, scratch));
}

/* Hints that do not fit are left out whole. */
static Area draw_hint(Explorer *explorer, Area line, int code, const char *keys, const char *hint) {
    SCRATCH(scratch);
    const char *key = arena_format(scratch, " %.*s ", (int)strcspn(keys, " "), keys);
    if ((int)(text_width(key) + text_width(hint)) + 1 > line.width) {
        return line;
    }
    const Area rest = paint_text(paint_text(line, PEN_FOCUS, key), PEN_PLAIN, hint);
    mouse_add_text(explorer, line, rest, explorer_handle_key, code);
    return paint_text(rest, PEN_PLAIN, " ");
}

/* The command whose result is on show needs no hint. */
static bool is_hinted(const Explorer *explorer, const Binding *binding) {
    const State *state = explorer_state(explorer);
    const Result *shown = state->view.of != NULL ? results_find(state, state->view.of) : NULL;
    const bool is_done = shown != NULL && binding->command != NULL &&
                         text_starts_with(binding->command, shown->verb) &&
                         results_staleness(state, shown) == NULL;
    return binding->hint != NULL && !is_done &&
           (binding->is_timely == NULL || binding->is_timely(explorer));
}

/* In a plot or a lesson, one has other things in mind than the next step of the analysis. */
static bool leads_on(const Explorer *explorer) {
    return explorer->focus != PANE_START && explorer->focus != PANE_PLOT &&
           engine_session(explorer->engine)->lesson == NULL;
}

/* Either the likely next steps, or the others. */
static Area draw_hints(Explorer *explorer, Area line, const Binding *bindings, bool next) {
    SCRATCH(scratch);
    for (const Binding *binding = bindings; binding->keys[0] != 0; binding++) {
        const bool is_next =
            leads_on(explorer) && binding->is_next != NULL && binding->is_next(explorer);
        if (is_next == next && (next || is_hinted(explorer, binding))) {
            line = draw_hint(explorer, line, binding->keys[0],
                             binding_label(binding, line, scratch), binding->hint);
        }
    }
    return line;
}

static void draw_keys(Explorer *explorer, Area line) {
    /* Where room is short, the start page, the menus and help still offer the finder. */
    const bool shows_find = line.width > ROOM_FOR_FIND || explorer->focus == PANE_START;
    const int always_shown = (int)strlen(" : command  m menu  ? help  q quit ") +
                             (shows_find ? (int)strlen(" ; find ") : 0);
    Area rest = area_part(line, 0, 0, line.width - always_shown, 1);
    const bool covers_data =
        explorer->focus == PANE_START && explorer_state(explorer)->dataset != NULL;
    if (explorer->zoomed || explorer->focus == PANE_OUTPUT || covers_data) {
        rest = draw_hint(explorer, rest, KEY_ESCAPE, "Esc",
                         explorer->zoomed && explorer->focus != PANE_OUTPUT ? "all panes" : "back");
    }
    if (engine_session(explorer->engine)->lesson != NULL && explorer->focus != PANE_LESSON) {
        rest = draw_hint(explorer, rest, '}', "}", "next step");
    }
    rest = draw_hints(explorer, rest, global_bindings, true);
    rest = draw_hints(explorer, rest, pane_named(explorer->focus)->bindings, false);
    if (explorer->focus != PANE_START) {
        draw_hints(explorer, rest, global_bindings, false);
    }
    Area end = area_part(line, line.width - always_shown, 0, always_shown, 1);
    end = draw_hint(explorer, end, ':', ":", "command");
    if (shows_find) {
        end = draw_hint(explorer, end, ';', ";", "find");
    }
    end = draw_hint(explorer, end, 'm', "m", "menu");
    end = draw_hint(explorer, end, '?', "?", "help");
    draw_hint(explorer, end, 'q', "q", "quit");
}

void bars_draw_bottom(Explorer *explorer, Area line) {
    static const char stop[] = " Ctrl-C stops ";
    const Area inset = area_part(line, 1, 0, line.width, 1);
    Progress progress;

    if (explorer->overlay.kind != OVERLAY_NONE) {
        draw_hints(explorer, line, overlay_hints(&explorer->overlay), false);
    } else if (explorer->notice.length > 0) {
        paint_text(inset, explorer->notice_is_failure ? PEN_WARNING : PEN_HINT,
                   buffer_text(&explorer->notice));
    } else if (explorer->plot.brushing && explorer->focus == PANE_PLOT) {
        paint_text(inset, PEN_HINT, "Arrows stretch the box, Enter marks its rows, Esc gives up.");
    } else if (engine_progress(explorer->engine, &progress) &&
               (!progress.live || progress.seconds > PROGRESS_MILLISECONDS / 2e3)) {
        BUFFER(bar);
        progress_add_text(bar, &progress, (size_t)int_max(1, inset.width - (int)strlen(stop)),
                          line.style.ascii);
        paint_right(paint_text(inset, PEN_PLAIN, buffer_text(bar)), PEN_FAINT, stop);
    } else {
        draw_keys(explorer, line);
    }
}
