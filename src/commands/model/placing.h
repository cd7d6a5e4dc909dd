/* The stages of apply. */
#pragma once

#include "commands/pipeline.h"

typedef struct Placing {
    Pipeline pipeline;
    const Result *fit;  /* NULL for a saved model */
    const char *source; /* the result's name, or the file's */
    const State *state; /* whose table has the features: the call's, or a prepared copy of it */
    TextList steps_run;
    const char *const *steps_told; /* what each of those did */
    Space space;
} Placing;

/* Runs a saved model's steps on a copy of the state, which becomes the call's only if they reshape
 * the table. */
MUST_CHECK Status placing_prepare(Call *call, Placing *placing);

/* Builds the space, with the fit's scaling. */
MUST_CHECK Status placing_find_space(Call *call, Placing *placing);

/* Warns of whatever makes the present rows unlike those of the fit. */
MUST_CHECK Status placing_compare(Call *call, const Placing *placing);

/* Begins the result, places the rows, and reports them. */
MUST_CHECK Status placing_place(Call *call, const Placing *placing);
