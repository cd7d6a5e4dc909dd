/* A file's old bytes, kept beside it as NAME~, or else NAME~2~, NAME~3~ ... */
#pragma once

#include "base/arena.h"
#include "base/seal.h"

/* An earlier backup with the same bytes as the file, whose seal is given; or NULL. */
MUST_CHECK Status backup_find(const char *path, const Seal *seal, Arena *arena, const char **backup,
                              Task *task);

/* Gives the file the first such name that is free. The file is not copied, so this needs no space
 * and keeps its owner, permissions and times. Where there are no hard links, it loses the name that
 * it had. NULL, with errno set, on failure. */
const char *backup_make(const char *path, Arena *arena);

/* Takes back backup_make, while nothing else has taken the file's place. */
void backup_undo(const char *path, const char *backup);
