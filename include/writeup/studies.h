/* The tables that a session analysed, and the samples within each, written up as they were left. */
#pragma once

#include "writeup.h"

#define STUDIES_POOLED_HEADING "Before the split"

typedef struct Study {
    const char *label;  /* "Study 2", "Discovery sample" or both; NULL for the only one */
    const char *table;  /* "Study 2"; NULL for the only one */
    const char *sample; /* "Discovery sample", "Sample 3"; NULL unless its table has several */
    Account account;
    Writeup writeup;

    /* Of a table's first sample: what was done to the rows of all its samples together. */
    Account pooled;
    Passages pooled_method;
} Study;

typedef struct Studies {
    Study *items; /* in order, so the open table's are the last */
    size_t count;
    bool lacks_some; /* the undo budget has claimed an earlier table or sample */
} Studies;

/* An earlier table counts if it had a fresh result when the next was opened, unless its file was
 * opened again. Parts of a table that share no row, and each had a fresh result, are its samples.
 * Leaves a lack of memory marked in the arena. */
Studies studies_take(const History *history, const State *state, const Language *language,
                     bool only_last, Arena *arena);
