/* From stored bytes to UTF-8 text. */
#pragma once

#include "spool.h"

/* Appends all that a pipe has to give. The wait for it can be cancelled. */
MUST_CHECK Status unpack_pipe(const Reader *reader, int descriptor, Spool *bytes);

MUST_CHECK Status unpack_gzip(const Reader *reader, const Source *source, Spool *bytes);
MUST_CHECK Status unpack_encoding(const Reader *reader, const Source *source, Spool *text);

/* Fails, with the line and the command to try, unless this is UTF-8 without zero bytes. */
MUST_CHECK Status unpack_require_text(const Reader *reader, const char *text, size_t size,
                                      size_t first_line);
