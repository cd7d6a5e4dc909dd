/* What open and join share: the options of a data file, reading it, and pinning what was decided.
 */
#pragma once

#include "shell/call.h"
#include "table/read.h"
#include "table/samples.h"

/* clang-format off */
#define DATA_FILE_OPTION \
    {"file", OPTION_DATA_FILE, "A data file, sample:NAME, or - for standard input", \
     .positional = true, .required = true}

#define READING_OPTIONS \
    {.name = "delimiter", .type = OPTION_TEXT, \
     .help = "comma, semicolon, tab, bar, space (any run of them), tab-runs, fixed (by place " \
             "on the line), or one character"}, \
    {.name = "decimal", .type = OPTION_TEXT, .help = "The decimal mark: point or comma"}, \
    {.name = "header", .type = OPTION_TEXT, \
     .help = "How many rows hold names and descriptions: 0 (or no), 1 (or yes), 2 ...; or comment"}, \
    {.name = "skip", .type = OPTION_INTEGER, .help = "Lines to leave out above the table"}, \
    {.name = "footer", .type = OPTION_INTEGER, .help = "Rows to leave out below the data"}, \
    {.name = "encoding", .type = OPTION_TEXT, \
     .help = "If not UTF-8: windows-1252, utf-16, or any other that iconv knows"}, \
    {.name = "missing", .type = OPTION_TEXTS, \
     .help = "Further words or codes that mean missing, such as -99,refused"}, \
    {.name = "words", .type = OPTION_TEXTS, \
     .help = "Numbers for words that stand among numbers, such as none:0,5+:5"}, \
    {.name = "mixed", .type = OPTION_CHOICE, .choices = CHOICES("numbers", "text"), \
     .help = "What a column of numbers becomes if many cells are flagged or hold a word"}, \
    {.name = "percent", .type = OPTION_CHOICE, .choices = CHOICES("fraction", "points"), \
     .help = "Whether 50% is 0.5 or 50, in a column that also has plain numbers"}, \
    {.name = "sheet", .type = OPTION_TEXT, .help = "A worksheet's name or number", .is_phrase = true}, \
    {.name = "quote", .type = OPTION_CHOICE, .choices = CHOICES("double", "none"), \
     .help = "With none, a quote is an ordinary character"}, \
    {.name = "text", .type = OPTION_TEXTS, .help = "Columns to keep exactly as written"}, \
    {.name = "numbers", .type = OPTION_TEXTS, .help = "Columns to read as numbers"}, \
    {.name = "ids", .type = OPTION_TEXTS, .help = "Columns that identify rows"}, \
    {.name = "checksum", .type = OPTION_TEXT, \
     .help = "Warn unless the file has this checksum, as a saved script notes it"}
/* clang-format on */

typedef struct DataFile {
    const char *name;           /* without its folder */
    const BundledTable *sample; /* NULL for a file */
    Reading reading;            /* in the call's arena */
} DataFile;

/* Reads the call's file by its options, and settles those that were left to the reader. */
MUST_CHECK Status data_file_read(Call *call, DataFile *file);

/* Adds to the report what was decided, and the reader's warnings. */
void data_file_report(Call *call, const DataFile *file);
