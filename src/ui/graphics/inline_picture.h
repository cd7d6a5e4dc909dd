/* A picture among lines of printed text, which scrolls away with them. */
#pragma once

#include "abilities.h"

/* Appends it, no larger than so many cells, and leaves the cursor at the start of the next line. */
MUST_CHECK Status inline_picture_add(Buffer *text, const Figure *figure, size_t columns,
                                     size_t lines, Display display, Error *error);
