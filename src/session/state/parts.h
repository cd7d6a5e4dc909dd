/* Making the parts of a state. Each has an arena of its own, so that later states keep alive only
 * the parts that they still use. */
#pragma once

#include "session/state.h"

/* Moves `built` into a shared arena that the state holds. If memory ran out, now or while it was
 * built, marks the state's arena and gives NULL. */
Arena *state_part(State *state, Arena *built);

/* Copies the names in `choice`. */
void state_set_choice(State *state, FeatureChoice choice);

/* Has the results, the view and the ordering follow a column that had another name in `before`. */
void state_follow_renaming(State *state, const State *before, const Column *renamed);
