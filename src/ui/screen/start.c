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
              area_part(frame, 1, 1 + INTRODUCTION_LINES, frame.width - 2,
                        inside.height - INTRODUCTION_LINES),
              frame);
}

static void move_selection(Explorer *explorer, int steps) {
    list_move(&explorer->start, steps);
}

static void choose(Explorer *explorer, int argument UNUSED) {
    const ListItem *item = list_enter(&explorer->start);
    if (item != NULL && item->value != NULL) {
        explorer_run(explorer, "%s", item->value);
    } else if (item != NULL) {
        asking_begin_open(explorer, 0);
    }
}

static void set_fold(Explorer *explorer, int open) {
    list_set_fold(&explorer->start, open);
}

static void click(Explorer *explorer, int column UNUSED, int line) {
    if (line + 1 < explorer->frames[PANE_START].height &&
        list_point(&explorer->start, line - 1 - INTRODUCTION_LINES)) {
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
    {{KEY_RIGHT, 'l'}, "←→ h l", "fold or unfold a question", .act = set_fold, 1},
    {{KEY_LEFT, 'h'}, .act = set_fold, 0},
    {{'O'}, "O", "find any file", "file", "open ", asking_begin_open},
    {{'x', KEY_DC}, "x", "discard work that is offered for recovery", .act = ask_to_discard},
    {{0}},
};

const Pane start_pane = {"asterism", draw, click, bindings};
