/* Taking over the terminal, and giving it back however the program ends. */
#pragma once

#include "../../graphics/inquiry.h"
#include "plot/cells.h"
#include "session/settings.h"

#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS 1
#include <curses.h>

/* Keys beyond those of curses. */
typedef enum TerminalKey {
    KEY_NOTHING = ERR,
    KEY_ESCAPE = 27,
    KEY_PASTE_BEGIN = KEY_MAX + 1000,
    KEY_PASTE_END,
    KEY_POINTER, /* begins a report of the mouse: see pointer.h */
    KEY_OLD_POINTER,
    KEY_FOCUS_GAINED,
    KEY_FOCUS_LOST,
    KEY_RING_WHEN_IDLE, /* ESC [ 9999 ~, for programs that drive the screen */
} TerminalKey;

#define KEY_CONTROL(letter) ((letter)&0x1f)

typedef struct Terminal {
    SCREEN *screen;
    FILE *input;
    WINDOW *keyboard; /* a pad, since reading from a window would repaint it */
    bool mouse;
    Inquiry inquiry;
    bool reports_focus;
    size_t repaints; /* counts the times that the screen has been wiped */
} Terminal;

/* False, with nothing changed, if the terminal is unknown or cannot move its cursor. */
bool terminal_open(Terminal *terminal, FILE *input);
void terminal_close(Terminal *terminal);

void terminal_resize(Terminal *terminal);
void terminal_suspend(Terminal *terminal);
void terminal_set_mouse(Terminal *terminal, bool wanted);
void terminal_repaint_on_focus(Terminal *terminal);
CellStyle terminal_style(const Settings *settings);

/* The next key, or KEY_NOTHING if none comes within the time. The terminal's answers are taken in
 * passing. */
int terminal_key(Terminal *terminal, int milliseconds);

/* What takes the present picture away, which is sent however the program ends. */
void terminal_set_eraser(const char *sequence);
void terminal_erase_picture(void);

/* While it holds, a terminal that can do so goes on showing the last frame. */
void terminal_hold_output(bool holds);

/* Whether the link has carried the last frame, so that another would not queue behind it. */
bool terminal_is_ready(const Terminal *terminal);

void terminal_ring(void);
