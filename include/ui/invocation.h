/* How the program is called, declared once for main, --help, the man page and the completions. */
#pragma once

#define INVOCATION_PURPOSE                                                                         \
    "reduce, cluster and plot a table in the terminal, and learn if its groups are real"

typedef struct Form {
    const char *arguments;
    const char *help;
} Form;

typedef enum FlagName {
    FLAG_COMMANDS,
    FLAG_BATCH,
    FLAG_REPL,
    FLAG_JSON,
    FLAG_QUIET,
    FLAG_ASCII,
    FLAG_NO_COLOR,
    FLAG_THREADS,
    FLAG_HELP,
    FLAG_VERSION,
    FLAGS,
} FlagName;

typedef struct Flag {
    const char *word;  /* with its dashes */
    const char *value; /* what follows it, or NULL */
    const char *help;
} Flag;

/* The flags before this one choose the interface, and the forms explain them. */
#define FIRST_OPTION_FLAG FLAG_JSON

extern const Form invocation_forms[]; /* up to one without help */
extern const Flag invocation_flags[FLAGS];

void invocation_print_help(void);
