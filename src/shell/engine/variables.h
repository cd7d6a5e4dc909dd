#pragma once

#include "shell/command.h"

/* Replaces each $NAME from `variables` ("NAME=VALUE", up to NULL), quoted so that a value stays
 * one value and never becomes a command or an option. \$ is a dollar sign. */
MUST_CHECK Status variables_fill(const char *statement, const char *const *variables, Arena *arena,
                                 const char **filled, Error *error);

/* The folder that the statement's file is named from. A file that is wholly a $NAME was named by
 * the caller, and so from the working folder (NULL); any other from the script's `folder`. */
const char *variables_folder(const Command *command, const char *statement, const char *folder,
                             Arena *arena);
