/* What the statements that still wait will read, so that an earlier one cannot overwrite it. */
#pragma once

#include "queue.h"
#include "shell/arguments.h"

/* The paths of the data files in the queue's text, and in the scripts that it will source. */
TextList lookahead_data_files(const Queue *queue, const Lesson *lesson, const Language *language,
                              const char *const *variables, Arena *arena);

/* The path of the data file that one statement names, even if its options are wrong; or NULL. */
const char *lookahead_data_file(const char *statement, const char *folder, const Language *language,
                                const char *const *variables, Arena *arena);

/* The paths of the scripts, the outer ones too, and of the lesson that are under way. */
TextList lookahead_running_scripts(const Queue *queue, const Lesson *lesson, Arena *arena);
