#pragma once

#include "shell/engine.h"

#include <stdio.h>

/* One object on one line. A plot is given as its text, drawn as `settings` say but without colour.
 */
void json_print_outcome(FILE *stream, const Outcome *outcome, const Settings *settings);
