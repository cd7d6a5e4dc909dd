/* Taking the bytes out of a pipe or a gzip archive. */
#pragma once

#include "spool.h"

/* Appends all that a pipe has to give. The wait for it can be cancelled. */
MUST_CHECK Status unpack_pipe(const Reader *reader, int descriptor, Spool *bytes);

MUST_CHECK Status unpack_gzip(const Reader *reader, const Source *source, Spool *bytes);
