/* The encoding that an SPSS file declares. ReadStat heeds only the number of its code page, which
 * many files leave at "ASCII", and has the wrong names for the Far Eastern ones. */
#pragma once

#include "byte_stream.h"

/* A name that iconv knows, or NULL. Leaves the stream at its start. */
const char *spss_encoding(ByteStream *stream, Arena *arena);
