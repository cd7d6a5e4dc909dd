/* What the statements that still wait will read, so that an earlier one cannot overwrite it. */
#pragma once

#include "queue.h"
#include "shell/arguments.h"

/* The paths of the data files in the queue's text, and in the scripts that it will source. */
TextList lookahead_data_files(const Queue *queue, const Lesson *lesson, const Language *language,
                              const char *const *variables, Arena *arena);
