/* A history as a script that replays it. */
#pragma once

#include "base/buffer.h"
#include "session/history.h"

enum {
    SCRIPT_FORMAT = 2,
};

/* Text as one word of a command: in double quotes, with escapes, unless it is plain. */
const char *script_quote(Arena *arena, const char *text);

/* A column's name as COLS and EXPR read it back. */
const char *script_quote_name(Arena *arena, const char *name);

/* The line with its file named from `folder`, or absolutely for NULL. */
const char *script_line(Arena *arena, const Line *line, const char *folder);

/* Writes \$ wherever the line has a dollar sign that would be taken for a variable. */
const char *script_protect_dollars(Arena *arena, const char *line);

/* The commands of the script, and the whole script with its first line and its fingerprints. Both
 * count the commands. */
const char **script_lines(const History *history, const char *folder, Arena *arena, size_t *count);
size_t script_write(Buffer *script, const History *history, const char *folder);

/* A script to hand on. It has no fingerprints, and `wording` decides on the values and folders that
 * name people. */
void script_write_public(Buffer *script, const History *history, const char *folder,
                         const Wording *wording);

MUST_CHECK Status script_read(const char *path, Arena *arena, const char **text, Error *error);

/* Fails if the first line declares a format from a later release. */
MUST_CHECK Status script_check_format(const char *text, Error *error);
