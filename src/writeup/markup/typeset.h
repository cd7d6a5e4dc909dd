/* The italics and symbols of APA style, which plain sentences cannot hold. */
#pragma once

#include "base/arena.h"

typedef struct Span {
    const char *text;
    bool italic;
} Span;

typedef struct Spans {
    Span *items;
    size_t count;
} Spans;

/* Knows a statistic by what follows it, as in "SD = " and "F(". */
Spans typeset_sentences(Arena *arena, const char *text);

/* Sets in italics what stands between asterisks, and gives ranges of pages their dash. References
 * are the program's own text, so no user's asterisk comes here. */
Spans typeset_reference(Arena *arena, const char *text);
