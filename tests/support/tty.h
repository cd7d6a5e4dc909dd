/* The program on a pseudo-terminal, with libvterm as the screen. */
#pragma once

#include "support/lab.h"

#include "base/buffer.h"

#include <stdbool.h>
#include <sys/types.h>
#include <vterm.h>

#define UP "\033[A"
#define DOWN "\033[B"
#define RIGHT "\033[C"
#define LEFT "\033[D"
#define ESCAPE "\033"

enum {
    TTY_CELL_WIDTH = 10, /* in pixels */
    TTY_CELL_HEIGHT = 20,
};

typedef enum TtyKind {
    TTY_PLAIN, /* it says that it has no pictures */
    TTY_SILENT,
    TTY_SIXEL,
    TTY_KITTY,
    TTY_OLD_KITTY, /* without placeholders */
} TtyKind;

typedef struct TtyPixels {
    Buffer sequence;   /* that has not ended yet */
    Buffer payload;    /* of kitty's chunks so far */
    uint32_t *painted; /* for each cell; 0 where there is no picture */
    uint32_t last_character;
    bool holds_image;
    size_t images;      /* that kitty has received */
    size_t sixel_cells; /* that have been painted in all */
} TtyPixels;

typedef struct TtySetup {
    const char *arguments[6];
    const char *environment[4]; /* NAME=VALUE, or NAME alone to unset it */
    int columns;                /* 0 for 80 by 24 */
    int lines;
    TtyKind kind;
    const char *background; /* R/G/B in hexadecimal, if it tells */
    bool ignores_hangup;
    bool under_shell; /* with job control */
    bool answers;     /* to status requests, as a real terminal does */
    bool unprompted;  /* it shows nothing until it is given a command */
    bool line_mode;   /* so there is no bell to wait for */
} TtySetup;

typedef struct Tty {
    TtySetup setup;
    pid_t child;
    int descriptor;
    VTerm *terminal;
    size_t bytes;         /* received so far */
    size_t non_ascii;     /* of them */
    const char *received; /* all of them, once it has ended */
    Buffer log;
    TtyPixels pixels;
    size_t bells;
    bool on_alternate_screen;
    const char *last_screen; /* once it has ended */
    char pending[4];         /* libvterm corrupts a character that is split between writes */
    size_t pending_count;
} Tty;

/* Starts the program in the lab's folder, and waits until it is idle. */
Tty *tty_open(TtySetup setup);
#define TTY(...) tty_open((TtySetup){.arguments = {__VA_ARGS__}})

/* These give the screen's text once the program is idle again. */
const char *tty_press(Tty *tty, const char *keys);
const char *tty_run(Tty *tty, const char *command);
const char *tty_resize(Tty *tty, int columns, int lines);

/* These do not wait. */
void tty_set_size(Tty *tty, int columns, int lines);
void tty_send(Tty *tty, const char *keys);
const char *tty_wait_for(Tty *tty, const char *text);

/* Takes output until none has come for this long. False if the program has closed the terminal. */
bool tty_drain(Tty *tty, int milliseconds);

const char *tty_text(Tty *tty);
const char *tty_part(Tty *tty, int left, int top, int right, int bottom);

/* How many different colours the braille dots have. */
size_t tty_dot_colours(Tty *tty);

/* Waits for the program to end, and gives its wait status. With `hang_up`, drops the line first. */
int tty_end(Tty *tty, bool hang_up);

/* Presses q and expects a clean end. */
void tty_quit(Tty *tty);

/* Gives the following programs a state folder of their own, and returns it. */
const char *tty_fresh_state(void);
