/* The commands that led to the present state, and the way back through them. */
#pragma once

#include "session/facts.h"

typedef struct Step {
    Arena *arena;
    const char *verb;
    const char *prelude; /* a command that spells out the defaults which this one took, or NULL */
    Line line;
    const char *postlude;    /* a command that brings back the plot which this one kept, or NULL */
    const char *result_name; /* "" unless it made a result */
    uint64_t result_serial;
    uint64_t origin; /* of its table */
    bool twin;
    bool changes;        /* otherwise it only looked, and undo passes over it */
    bool live;           /* made by stepping a value, so it supersedes its like just before it */
    const View *plotted; /* if it only showed a plot */
    const Prose *prose;
    size_t prose_count;
    Facts facts;

    /* NULL once the undo budget has claimed them. */
    const State *before;
    const Report *report;
} Step;

/* The steps that one undo took back, and the state that they had reached. */
typedef struct Undone {
    struct Undone *next;
    const State *after;
    size_t left; /* the steps that remained */
    size_t count;
    Step steps[];
} Undone;

typedef struct History {
    Step *steps;
    size_t count;
    size_t capacity;
    Undone *undone;
} History;

/* Copies `step`, and keeps its `before` and `report` alive. */
MUST_CHECK Status history_add(History *history, const Step *step, Error *error);

/* Whether the step after this one took its place, so that a script can do without it. */
bool history_is_superseded(const History *history, size_t index);

/* The step that undo would take back, or that redo would bring back; or NULL. */
const Step *history_undoable(const History *history);
const Step *history_redoable(const History *history);

/* These exchange `*state`, and its reference. There must be a step to take or bring back. Redo
 * returns to the very moment before the undo, so what was only looked at since leaves the script.
 */
MUST_CHECK Status history_undo(History *history, const State **state, Error *error);
MUST_CHECK Status history_redo(History *history, const State **state, Error *error);

void history_free(History *history);
