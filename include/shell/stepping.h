/* Stepping an option's value, as an arrow key does. */
#pragma once

#include "shell/arguments.h"

typedef enum DialPart {
    DIAL_WHOLE,
    DIAL_RANGE_END,
    DIAL_RANGE_START,
} DialPart;

/* Something in a command that arrows can step: an option of its own, one that it passes on to
 * another command, or an end of either's range. */
typedef struct Dial {
    const char *name;
    const char *value; /* as it is shown; NULL for none */
    const char *help;
    const Option *option;
    const char **typed; /* its place in the arguments */
    DialPart part;
} Dial;

typedef struct Dials {
    const Language *language;
    Arguments *arguments;
    Dial *items; /* ranges first */
    size_t count;
} Dials;

Dials stepping_dials(const Language *language, Arguments *arguments, Arena *arena);

/* Moves a dial by `steps`, and clears any option that it excludes. An option without a value starts
 * from what `result` (which may be NULL) reported under its name. False if the value is at the end
 * of its range. Afterwards the arguments are good only for arguments_line. */
bool stepping_apply(const Dials *dials, size_t index, int steps, const State *state,
                    const Result *result, Arena *arena);

/* A stepped line spells out every option. This gives it for a heading, with only its main option
 * and those that someone chose. */
const char *stepping_summary(const Language *language, const char *line, Arena *arena);
