/* The mouse's reports, as xterm's "Control Sequences" defines them. curses keeps only the last few
 * of those that come together, and so would lose the press that begins a drag on a slow link. */
#pragma once

#include "terminal.h"

typedef enum PointerAction {
    POINTER_NOTHING, /* another button, or a report that was cut short */
    POINTER_PRESS,
    POINTER_DRAG,
    POINTER_RELEASE,
    POINTER_WHEEL_UP,
    POINTER_WHEEL_DOWN,
} PointerAction;

typedef struct Pointer {
    PointerAction action;
    int column;
    int line;
} Pointer;

/* Reads the rest of the report that KEY_POINTER or KEY_OLD_POINTER begins. */
Pointer pointer_read(Terminal *terminal, int key);
