/* The tables that a session analysed, each written up as it was left. */
#pragma once

#include "writeup.h"

typedef struct Study {
    const char *label; /* "Study 2"; NULL for the only one */
    Account account;
    Writeup writeup;
} Study;

typedef struct Studies {
    Study *items; /* in order, so the open table is the last */
    size_t count;
    bool lacks_some; /* the undo budget has claimed an earlier table */
} Studies;

/* An earlier table counts if it had a fresh result when the next was opened, unless its file was
 * opened again. Leaves a lack of memory marked in the arena. */
Studies studies_take(const History *history, const State *state, const Language *language,
                     bool only_last, Arena *arena);
