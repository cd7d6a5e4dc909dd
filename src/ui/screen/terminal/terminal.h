/* Taking over the terminal, and giving it back however the program ends. */
#pragma once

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
    KEY_ACK,            /* the terminal's answer to terminal_ask_ack */
    KEY_RING_WHEN_IDLE, /* ESC [ 9999 ~, for programs that drive the screen */
} TerminalKey;

#define KEY_CONTROL(letter) ((letter)&0x1f)

typedef struct Terminal {
    SCREEN *screen;
    FILE *input;
    WINDOW *keyboard; /* a pad, since reading from a window would repaint it */
    bool mouse;

    /* Pacing: the terminal answers a status request once it has shown all that came before. */
    bool gives_acks;
    bool owes_ack;
    double ack_asked;
} Terminal;

/* False, with nothing changed, if the terminal is unknown or cannot move its cursor. */
bool terminal_open(Terminal *terminal, FILE *input);
void terminal_close(Terminal *terminal);

void terminal_resize(void);
void terminal_suspend(Terminal *terminal);
void terminal_set_mouse(Terminal *terminal, bool wanted);
CellStyle terminal_style(const Settings *settings);

/* The next key, or KEY_NOTHING if none comes within the time. Acknowledgements are taken in
 * passing. */
int terminal_key(Terminal *terminal, int milliseconds);

void terminal_ask_ack(Terminal *terminal);

/* Whether the link has carried the last frame, so that another would not queue behind it. */
bool terminal_is_ready(const Terminal *terminal);

void terminal_ring(void);
