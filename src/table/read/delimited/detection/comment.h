/* Names in a comment, "# a b c", as NumPy's savetxt writes them. */
#pragma once

#include "excerpt.h"

/* Whether a line begins with a comment's mark, as names such as "#items" and "# of visits" do not.
 */
bool comment_is_marked(const char *line);

/* If the last of the leading comments has a name for each of the numbers below it, makes it
 * the excerpt's `names`. With `is_certain` the row below may hold anything. Check the arena. */
bool comment_take_names(Excerpt *excerpt, bool is_certain, Arena *arena);
