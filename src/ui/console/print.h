/* Outcomes as text on standard output and standard error, for batch and line mode. */
#pragma once

#include "../graphics/abilities.h"
#include "base/buffer.h"
#include "shell/engine.h"

/* With `echo`, the command is shown above what it said. */
void print_outcome(const Outcome *outcome, const Settings *settings, const Abilities *abilities,
                   bool echo);

/* "FILE:LINE: message" on standard error; `origin` may be NULL. */
void print_failure(const char *origin, size_t line_number, const char *message);

void print_figure(Buffer *text, const Block *block, const Settings *settings, Display display);

/* Its warnings alone, on standard error. */
void print_warnings(const Outcome *outcome);
