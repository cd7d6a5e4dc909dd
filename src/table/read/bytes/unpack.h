/* Taking the bytes out of a pipe or an archive of gzip, xz or bzip2. */
#pragma once

#include "spool.h"

/* Appends all that a pipe has to give. The wait for it can be cancelled. */
MUST_CHECK Status unpack_pipe(const Reader *reader, int descriptor, Spool *bytes);

typedef Status (*Unpack)(const Reader *reader, const Source *source, Spool *bytes);

/* For a file that starts so; NULL if it is no archive. */
Unpack unpack_for(Bytes start);
