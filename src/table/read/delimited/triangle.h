/* A lower triangle as Mplus and PHYLIP have it: each line has one number more than the last, after
 * any name. Such lines have no usual width by which to find a delimiter or a header. */
#pragma once

#include "../bytes/source.h"

/* By the start of a text, unless an option says how to read it. */
bool triangle_recognise(const ReadOptions *options, const char *start);

MUST_CHECK Status triangle_read(const Reader *reader, const Source *source);
