/* The parts of one table that were analysed apart. */
#pragma once

#include "session/history.h"

/* The state that a session's first steps had led to. */
typedef struct Moment {
    size_t step_count;
    const State *state;
} Moment;

typedef struct Moments {
    Moment *items;
    size_t count;
    bool lacks_some; /* the undo budget has claimed rows that were analysed */
} Moments;

/* Each sample as it was left, in order, among the steps from `opening` up to `last`. That is only
 * `last` unless two sets of rows were analysed that share none. */
Moments subsamples_find(const History *history, size_t opening, Moment last, Arena *arena);

size_t subsamples_shared_rows(const Kept *first, const Kept *second);
