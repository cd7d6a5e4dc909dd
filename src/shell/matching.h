/* Which of a command's options a word belongs to. */
#pragma once

#include "shell/arguments.h"

/* By its own name, or the one that other programs give it. NULL if there is none. */
const Option *matching_option(const Command *command, const char *name);

bool matching_names_file(const Option *option);
bool matching_takes_many(const Option *option);

/* A word that no positional is left for goes on with the phrase or the file's name before it, so
 * `name 1 Small shops` and `sheet=Wave 2` need no quotes. A script has them all the same. */
void matching_join_words(const Command *command, Words *words, Arena *arena);
