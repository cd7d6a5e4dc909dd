/* Which of the columns that name people stay out of whatever is written to be handed on. */
#pragma once

#include "session/state.h"
#include "table/personal.h"

/* Whether the user asked for a variable's values, with label, or they come from a built-in sample.
 */
bool privacy_allows(const State *state, ColumnId variable);

bool privacy_withholds(const State *state, const Column *column);

/* The first of the listed variables that may not be handed on, or NULL. */
const Listed *privacy_first_withheld(const State *state, const Listing *listing);
