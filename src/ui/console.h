/* Running submitted commands to their end, with output as it comes: batch and line mode. */
#pragma once

#include "ui/ui.h"

typedef struct Console {
    Engine *engine;
    bool json;
    void (*after_each)(struct Console *console, const Outcome *outcome); /* may be NULL */
    int watched; /* a terminal whose hanging up ends the run, or -1 */
    bool failed;
    bool finished; /* by quit, a signal or a hang-up */
} Console;

/* These print their own errors. */
bool console_start(Console *console, const Launch *launch);
void console_run(Console *console, const Submission *submission);

/* Runs each line of standard input as it arrives, so that another program can converse. A script
 * stops at its first failure. */
void console_run_input(Console *console, bool is_script);

ExitStatus console_end(Console *console);
