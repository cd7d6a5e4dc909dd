#include "ui/invocation.h"

#include <stdio.h>

const Form invocation_forms[] = {
    {"", "the explorer, on its start page"},
    {"FILE", "on data, sample:NAME or a script"},
    {"--repl [FILE]", "a prompt, with inline tables and plots"},
    {"--batch SCRIPT [NAME=VALUE...]", "runs a script (- is standard input)"},
    {"-c 'COMMANDS' [NAME=VALUE...]", "runs commands"},
    {0},
};

const Flag invocation_flags[FLAGS] = {
    [FLAG_COMMANDS] = {"-c", "COMMANDS", "run these commands and exit"},
    [FLAG_BATCH] = {"--batch", NULL, "run a script and exit"},
    [FLAG_REPL] = {"--repl", NULL, "use line mode"},
    [FLAG_JSON] = {"--json", NULL, "one JSON object for each command"},
    [FLAG_QUIET] = {"--quiet", NULL, "print only warnings and errors, on standard error"},
    [FLAG_ASCII] = {"--ascii", NULL, "no braille or other Unicode"},
    [FLAG_NO_COLOR] = {"--no-color", NULL, "no colour; setting NO_COLOR does the same"},
    [FLAG_THREADS] = {"--threads", "N", "how many threads to use, if not all the cores available"},
    [FLAG_HELP] = {"--help", NULL, "show how to call the program"},
    [FLAG_VERSION] = {"--version", NULL, "show the version"},
};

void invocation_print_help(void) {
    puts("asterism: " INVOCATION_PURPOSE "\n\nUsage:");
    for (const Form *form = invocation_forms; form->help != NULL; form++) {
        printf("  asterism %-30s %s\n", form->arguments, form->help);
    }

    puts("\nOptions:");
    for (FlagName name = FIRST_OPTION_FLAG; name < FLAGS; name++) {
        const Flag *flag = &invocation_flags[name];
        const int width = printf("  %s %s", flag->word, flag->value ?: "");
        printf("%*s%s\n", 16 - width, "", flag->help);
    }
    puts("\nTry: asterism sample:penguins, or asterism -c help");
}
