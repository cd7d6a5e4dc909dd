/* The model that confirm is asked to test: its items, and the factors that they belong to. */
#pragma once

#include "learn/reduce/confirmatory.h"
#include "shell/call.h"

typedef struct Scales {
    ColumnList items;
    Structure structure;
    const char *const *names; /* of the factors, as mentions */
    ColumnList scores;        /* those that were named */
    const Result *solution;   /* that of= names, which may be stale; or NULL */
} Scales;

/* Reads the call's scales, or of=, and general=. All that it makes is in the call's arena. */
MUST_CHECK Status scales_take(Call *call, Scales *scales);
