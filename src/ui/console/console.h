/* Running submitted commands to their end, with output as it comes: batch and line mode. */
#pragma once

#include "../graphics/inquiry.h"
#include "ui/ui.h"

typedef struct Console Console;

/* Asks a question, and is true for yes. */
typedef bool Confirm(Console *console, const char *question);

struct Console {
    Engine *engine;
    Inquiry inquiry; /* of the terminal, which only line mode makes */
    bool json;
    bool quiet;
    bool has_forewarned;                                          /* of the job that is running */
    void (*after_each)(Console *console, const Outcome *outcome); /* may be NULL */
    Confirm *confirm;                                             /* may be NULL */
    int watched; /* a terminal whose hanging up ends the run, or -1 */
    bool failed;
    bool finished; /* by quit, a signal or a hang-up */
};

/* These print their own errors. With a `confirm`, typed commands ask before replacing a file. */
bool console_start(Console *console, const Launch *launch, Confirm *confirm);
void console_run(Console *console, const Submission *submission);

/* Runs each line of standard input as it arrives, so that another program can converse. A script
 * stops at its first failure. */
void console_run_input(Console *console, bool is_script);

ExitStatus console_end(Console *console);
