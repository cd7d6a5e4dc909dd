/* The script that a report embeds. */
#pragma once

#include "base/buffer.h"
#include "writeup/studies.h"

/* How many of each a script keeps to itself. */
typedef struct Withheld {
    size_t values;
    size_t folders;
} Withheld;

/* A value that names a person becomes $PERSON1 and so on, and a folder that may do so $FOLDER1, so
 * that the script stops unless they are given, rather than run without them. */
Withheld public_script_write(Buffer *script, const History *history, const Studies *studies,
                             const char *folder);
