/* Making sure that text is UTF-8. */
#pragma once

#include "../../bytes/spool.h"

/* From the encoding that the options name. */
MUST_CHECK Status encoding_convert(const Reader *reader, const Source *source, Spool *text);

/* Fails, with the line and the command to try, unless this is UTF-8 without zero bytes. */
MUST_CHECK Status encoding_require_text(const Reader *reader, const char *text, size_t size,
                                        size_t first_line);
