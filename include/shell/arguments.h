/* A statement, checked against its command's declaration. */
#pragma once

#include "session/history.h"
#include "shell/command.h"
#include "shell/words.h"

#define ARGUMENT_INPUT_PATH "/dev/stdin"

typedef struct NumberList {
    size_t count;
    const double *values;
} NumberList;

typedef struct Argument {
    bool given;         /* by the user, rather than by default */
    const char *typed;  /* as a script spells it; NULL when there is no value */
    const char *marked; /* the same with mentions, if it holds values that name people */
    const char *text;   /* without quotes; a file's absolute path */
    bool is_path;
    double number; /* also a choice's position */
    NumberList numbers;
    TextList texts;
} Argument;

typedef struct Arguments {
    const Command *command;
    Argument *values;        /* one for each of the command's options */
    Words passed;            /* the undeclared options of a command that passes them on */
    const char *fingerprint; /* that a script saved with it, or NULL */
    const char *statement;   /* without that */
} Arguments;

/* Files are looked for from `folder`, or from the working folder for NULL. */
MUST_CHECK Status arguments_parse(const Language *language, const char *statement,
                                  const char *folder, Arena *arena, Arguments *arguments,
                                  Error *error);

/* The option that names the command's file, and that file as `statement` spells it, even if the
 * rest would not parse. False if there is none. */
bool arguments_file_word(const Command *command, const char *statement, Arena *arena,
                         const Option **option, const char **typed);

/* The option must be one of the command's. */
Argument *arguments_find(const Arguments *arguments, const char *name);

/* The absolute path that the option of this type names, or NULL. */
const char *arguments_path(const Arguments *arguments, OptionType type);

/* The same for the data that the command reads, but standard input has a path too. */
const char *arguments_data_source(const Arguments *arguments);

Line arguments_line(const Arguments *arguments, Arena *arena);

/* Reads one value by its option's type and range. */
MUST_CHECK Status argument_parse(const Option *option, const char *typed, const char *folder,
                                 Arena *arena, Argument *argument, Error *error);

/* Whether a file's name ends in one of the option's choices. */
bool argument_has_ending(const Option *option, const char *name);

/* Reads "a", "a..b" or "a..b..step" as the first value, the last and the step. */
bool argument_parse_range(const char *item, double parts[static 3]);

/* Reads a list of numbers and ranges, as OPTION_NUMBERS does. `name` is for the error. */
MUST_CHECK Status argument_parse_numbers(const char *name, const char *text, Arena *arena,
                                         NumberList *list, Error *error);

/* What an option accepts, such as "a whole number from 1 to 100". */
const char *argument_expectation(const Option *option, Arena *arena);
