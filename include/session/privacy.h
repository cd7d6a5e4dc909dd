/* The one rule for what names a person, and so stays out of whatever is written to be handed on. */
#pragma once

#include "session/state.h"

/* Whether a column's values tell who a row is: IDs, e-mail addresses, texts that few rows share,
 * and texts under a heading such as surname. Linear in the rows. */
bool privacy_identifies(const Column *column);

/* The same for a list of the `values` different ones in `rows` rows. Numbers can identify then. */
bool privacy_list_identifies(const Column *column, size_t values, size_t rows);

/* Whether the user asked for a variable's values, with label, or they come from a built-in sample.
 */
bool privacy_allows(const State *state, ColumnId variable);

bool privacy_withholds(const State *state, const Column *column);

/* The first of the listed variables that may not be handed on, or NULL. */
const Listed *privacy_first_withheld(const State *state, const Listing *listing);
