/* A filter's condition in words. */
#pragma once

#include "session/state.h"
#include "table/names.h"

/* What follows "rows were kept if", with mentions: age was at least 18 and sex was "f". The
 * condition has been evaluated. A lack of memory is left marked in the arena. */
const char *condition_words(const State *state, const Names *names, const char *condition,
                            Arena *arena);
