/* What a row of answers shows by itself. */
#pragma once

#include "learn/judge/careless.h"

/* The answers that each item was given. */
typedef struct Ranges {
    double *lows;
    double *highs;
    double *seconds; /* the next after the lowest */
} Ranges;

/* A stretch of the items in which one answer prevails. */
typedef struct Stretch {
    double answer;
    uint32_t begin;
    uint32_t end; /* 0 if a row has no long string */
} Stretch;

/* How a row looks if it is random. */
typedef struct Scatter {
    double squares;      /* of the answers' distances from the middle, in units of the range */
    double even_squares; /* what they would come to if every answer were equally likely */
    double log_ranges;   /* summed over the items that were answered */
} Scatter;

typedef struct Habits {
    Ranges ranges;
    Stretch *strings;
    Scatter *scatters;
} Habits;

/* Also fills the long strings and the IRV among the `indices`. */
MUST_CHECK Status habits_find(const Matrix *answers, const Matrix *indices, Arena *arena,
                              Habits *habits, Task *task);
