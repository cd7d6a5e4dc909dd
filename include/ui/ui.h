/* The three interfaces. Each returns the program's exit status. */
#pragma once

#include "shell/engine.h"

typedef enum ExitStatus {
    EXIT_OK,
    EXIT_COMMAND_FAILED,
    EXIT_WRONG_CALL,
} ExitStatus;

typedef struct Launch {
    const Language *language;
    Settings settings;
    const char *const *variables; /* "NAME=VALUE", up to NULL */
    bool ascii_named;             /* by a flag, which outranks the start-up file */
    bool color_named;
    bool json;
    bool quiet;
    const char *commands; /* to run first, or NULL */
    const char *file;     /* a script, "-", or data to open first; or NULL */
} Launch;

/* Runs the commands or the script, and stops at the first failure. */
ExitStatus batch_run(const Launch *launch);

/* The same, but a file that is not named as a script is opened as data. */
ExitStatus batch_show(const Launch *launch);

/* A prompt on readline. Input that is not a terminal is read as it is. */
ExitStatus line_mode_run(const Launch *launch);

/* Falls back to line mode on a terminal that cannot move its cursor, and to batch without one. */
ExitStatus screen_run(const Launch *launch);
