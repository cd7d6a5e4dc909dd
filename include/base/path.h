/* File names. */
#pragma once

#include "base/arena.h"

const char *path_name(const char *path);
const char *path_folder(Arena *arena, const char *path);

/* `path` as seen from `folder` (NULL for the working folder), made absolute. Expands "~/". */
const char *path_resolve(Arena *arena, const char *folder, const char *path);

/* The file that a write to `path` would reach, whether or not it exists. */
const char *path_follow_links(Arena *arena, const char *path);

const char *path_working_folder(Arena *arena);

/* The way from the absolute `folder` to the absolute `path`; from "~/" where it would lead into
 * the home folder. */
const char *path_relative(Arena *arena, const char *folder, const char *path);

/* The file that a write to `path` reaches, for a message: from the working folder if it is within
 * that, and otherwise in full. */
const char *path_shown(Arena *arena, const char *path);

/* Whether that way would show whose files these are: it leads into a user's folder, or through the
 * top two levels of the file system. */
bool path_shows_owner(Arena *arena, const char *folder, const char *path);

/* Our private folder under the XDG state folder, made if need be; NULL if there can be none. */
const char *path_state_folder(Arena *arena);
