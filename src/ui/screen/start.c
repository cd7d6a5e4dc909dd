/* The start page: its drawing and its keys. */
#include "explorer.h"

#include "base/macros.h"
#include "base/path.h"
#include "base/version.h"

#include <unistd.h>

enum {
    INTRODUCTION_LINES = 2,
};

static void draw(Explorer *explorer, Area frame, Area heading) {
    const Area inside = area_part(frame, 2, 1, frame.width - 4, frame.height - 2);
    paint_text(heading, PEN_FAINT, ASTERISM_VERSION " ");
    paint_text(inside, PEN_FAINT,
               "Reduce a table, cluster it, and learn whether the groups are real.");
    list_draw(&explorer->start,
              area_part(inside, 0, INTRODUCTION_LINES, inside.width, inside.height));
    if (explorer->start.top + (size_t)inside.height < explorer->start.count + INTRODUCTION_LINES) {
        paint_footer(frame, PEN_FOCUS, area_glyph(frame, "↓ more", "more below"), true);
    }
}

static void move_selection(Explorer *explorer, int steps) {
    list_move(&explorer->start, steps);
}

static void choose(Explorer *explorer, int argument UNUSED) {
    const ListItem *item = list_selected(&explorer->start);
    if (item != NULL) {
        explorer_run(explorer, "%s", item->value);
    }
}

static void click(Explorer *explorer, int column UNUSED, int line) {
    if (list_point(&explorer->start, line - 1 - INTRODUCTION_LINES)) {
        choose(explorer, 0);
    }
}

static void discard(Explorer *explorer, const char *name) {
    SCRATCH(scratch);
    unlink(path_resolve(scratch, path_state_folder(scratch), name));
    start_refresh(explorer);
}

static void ask_to_discard(Explorer *explorer, int argument UNUSED) {
    const char *name = start_selected_leftover(explorer);
    if (name != NULL) {
        overlay_ask(explorer, "Discard this work for good?", discard, name);
    }
}

static const Binding bindings[] = {
    {{KEY_DOWN, 'j'}, "↑↓ k j", "choose", "choose", .act = move_selection, 1},
    {{KEY_UP, 'k'}, .act = move_selection, -1},
    {{KEY_NPAGE}, .act = move_selection, 10},
    {{KEY_PPAGE}, .act = move_selection, -10},
    {{KEY_END, 'G'}, .act = move_selection, TO_THE_END},
    {{KEY_HOME, 'g'}, .act = move_selection, -TO_THE_END},
    {{'\r', '\n', KEY_ENTER}, "Enter", "open it", "open", .act = choose},
    {{'O'}, "O", "open any file by name", "other file", .command = "open "},
    {{'x', KEY_DC}, "x", "discard work that is offered for recovery", .act = ask_to_discard},
    {{0}},
};

const Pane start_pane = {"asterism", draw, click, bindings};
