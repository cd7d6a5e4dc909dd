/* The mouse. What can be clicked says so as it is drawn, so a click means what the screen shows. */
#pragma once

#include "panes/pane.h"

typedef void (*MouseAct)(Explorer *explorer, int argument);

typedef struct MouseTarget {
    Area area;
    MouseAct act;
    int argument;
} MouseTarget;

typedef struct Mouse {
    Arena arena;
    MouseTarget *targets; /* of the frame on show, the uppermost last */
    size_t target_count;

    int column; /* of the latest press */
    int line;
    bool is_held; /* since then, in the focused pane */
    bool has_moved;
} Mouse;

/* Forgets the targets, as when a frame is begun or the panes are covered. */
void mouse_clear(Mouse *mouse);

/* A click in `area` gives the focus to the pane that is there, and then calls `act`. */
void mouse_add_target(Explorer *explorer, Area area, MouseAct act, int argument);

/* The same for what paint_text has just written, from the line that it was given and gave back. */
void mouse_add_text(Explorer *explorer, Area before, Area after, MouseAct act, int argument);

/* Reads the report that `key` begins, and acts on it. */
void mouse_handle(Explorer *explorer, int key);
