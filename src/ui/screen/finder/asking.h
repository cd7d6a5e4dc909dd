/* Running a command that was chosen by name, once the finder has been asked for its words. */
#pragma once

#include "../panes/pane.h"
#include "shell/command.h"

typedef struct Asking {
    const Option *option; /* that is being asked for */
    Buffer line;          /* so far */
} Asking;

/* Words that cannot be chosen from a list are left to be typed at the prompt. */
void asking_begin(Explorer *explorer, const Command *command);

/* The same for `open`, as a key's action. */
void asking_begin_open(Explorer *explorer, int argument);
