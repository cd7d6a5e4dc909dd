/* The output pane: each command, typed or made by a key, with what it said. */
#pragma once

#include "pane.h"
#include "shell/engine.h"

enum {
    OUTPUT_ENTRIES = 200,
};

typedef struct OutputEntry {
    Arena arena;
    const char *statement; /* NULL for a message of the screen's own */
    const char *title;     /* the statement as it is shown */
    const char *message;   /* NULL unless it failed */
    Tone tone;
    Report report;
    const Command *live; /* if it was a stepped value, which the next of its command replaces */

    Arena page_arena;
    Page page; /* laid out for the width last asked for */
    int statement_lines;
    int vital_lines; /* to the end of the answer and the warnings */
} OutputEntry;

/* How much of the plot's place the latest entry may take. */
typedef enum Room {
    ROOM_USUAL,
    ROOM_WIDE, /* a warning, which the narrow pane under the table would cut short */
    ROOM_ALL,  /* it brought no plot */
} Room;

typedef struct OutputPane {
    OutputEntry entries[OUTPUT_ENTRIES]; /* a ring */
    size_t count;                        /* ever added */
    int scrolled;                        /* lines from where the latest entry is shown */
    Room room;
    int vital_height;
} OutputPane;

/* `report` is what to tell of it, if it succeeded. */
void output_add_outcome(OutputPane *output, const Language *language, const Outcome *outcome,
                        const Report *report);
void output_add_message(OutputPane *output, Tone tone, const char *message);

/* The lines that the latest entry takes, less its command. */
int output_latest_height(OutputPane *output, int width, bool ascii);

/* Those of its answer and warnings. While a value is stepped, the most that they have taken. */
int output_vital_height(OutputPane *output, int width, bool ascii);

void output_free(OutputPane *output);
