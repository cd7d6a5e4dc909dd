/* The script that a report embeds. */
#pragma once

#include "base/buffer.h"
#include "writeup/studies.h"

/* A value that names a person becomes $PERSON1 and so on, so that the script stops unless it is
 * given, rather than run without it. Returns how many there are. */
size_t public_script_write(Buffer *script, const History *history, const Studies *studies,
                           const char *folder);
