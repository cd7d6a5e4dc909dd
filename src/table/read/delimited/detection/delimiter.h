/* Finding the delimiter. */
#pragma once

#include "excerpt.h"

/* Sets the dialect's delimiter to the one that cuts the most records to one width. A first line
 * such as "sep=;" settles it. Fixed columns, if it comes to those, are kept in the arena. */
MUST_CHECK Status delimiter_detect(const Head *head, Arena *arena, Dialect *dialect, Error *error);
