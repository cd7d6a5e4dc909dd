/* Reading a table from text, a workbook, or the file of a statistical package or a language. */
#pragma once

#include "base/file.h"
#include "base/task.h"
#include "table/table.h"

typedef enum FileFormat {
    FORMAT_DELIMITED,
    FORMAT_EXCEL,
    FORMAT_OLD_EXCEL,
    FORMAT_OPEN_DOCUMENT,
    FORMAT_SPSS,
    FORMAT_STATA,
    FORMAT_SAS,
    FORMAT_SAS_TRANSPORT,
    FORMAT_JSON_LINES,
    FORMAT_NUMPY,
    FORMAT_PARQUET,
    FORMAT_R,
    FORMAT_TRIANGLE, /* lines with one number more each */
} FileFormat;

typedef enum DecimalMark {
    DECIMAL_BY_COLUMN, /* each column by its own evidence, or else by the file's */
    DECIMAL_POINT,
    DECIMAL_COMMA,
} DecimalMark;

/* What 51% becomes in a column that also has numbers without the sign. */
typedef enum PercentScale {
    PERCENT_BY_COLUMN, /* whichever is nearer to those numbers */
    PERCENT_FRACTION,  /* 0.51 */
    PERCENT_POINTS,    /* 51 */
} PercentScale;

/* What becomes of a column of numbers in which many cells are flagged or hold a repeated word. */
typedef enum MixedColumns {
    MIXED_UNSETTLED, /* numbers; but text under a checksum that holds, which pins every type */
    MIXED_NUMBERS,
    MIXED_TEXT,
} MixedColumns;

typedef struct WordValue {
    const char *word;
    double value;
} WordValue;

typedef struct WordValues {
    size_t count;
    WordValue *items;
} WordValues;

typedef struct Texts {
    size_t count;
    const char **items;
} Texts;

/* A count that the reader works out unless it is `known`. */
typedef struct Extent {
    bool known;
    size_t count;
} Extent;

/* Whatever is left zero is decided from the file. */
typedef struct ReadOptions {
    char delimiter;   /* a space stands for any run of spaces and tabs */
    bool is_fixed;    /* with a space: the columns are known by their place on the line */
    bool merges_tabs; /* with a tab: a run of them parts just two cells */
    bool ignores_quotes;
    bool header_is_comment; /* its one row begins with a # that is no part of a name */
    DecimalMark decimal;
    PercentScale percent;
    MixedColumns mixed;
    Extent skip;          /* lines above the table */
    Extent header;        /* rows of names and descriptions */
    Extent footer;        /* rows below the data */
    const char *encoding; /* a name that iconv knows; NULL for UTF-8 */
    const char *sheet;    /* a name, or a number from 1 */
    Texts missing;        /* markers besides the usual ones */
    WordValues words;     /* that stand for numbers, among numbers */
    Texts text_columns;
    Texts number_columns;
    Texts id_columns;
    uint64_t checksum; /* of the file for which these options were saved */
} ReadOptions;

/* A word or code of the options `missing` and `words`, and a column that held it. */
typedef struct Quote {
    const char *item;
    const Column *column;
} Quote;

typedef struct Reading {
    Table table;
    const Column *label; /* a column of distinct row names, or NULL */
    FileFormat format;
    ReadOptions decided; /* reads the same file in the same way, without guessing */
    uint64_t checksum;   /* of the file's bytes */
    bool was_piped;      /* so it cannot be read again */
    Texts notes;         /* sentences that say what was decided */
    Texts warnings;
    WordValues suggested;      /* for words that were read as missing, but may be answers */
    size_t suggesting_warning; /* the last that names those words */
    Quote *quotes;
    size_t quote_count;
} Reading;

/* Reads a file, a pipe or, for "-", standard input. The format is known by its content. The table
 * has at least one row, and lives in `arena`, which its columns name as theirs.
 *
 * Time is linear in the file. Plain text on a disk is read in pieces on all threads, and needs
 * little more memory than the table. */
MUST_CHECK Status read_file(const char *path, const ReadOptions *options, Arena *arena,
                            Reading *reading, Task *task);

/* The same from memory. `name` stands for the file in messages. */
MUST_CHECK Status read_bytes(const char *name, Bytes bytes, const ReadOptions *options,
                             Arena *arena, Reading *reading, Task *task);

/* What a report calls it, such as "SPSS file". */
const char *read_format_name(FileFormat format);
bool read_format_has_sheets(FileFormat format);

/* "comma", "semicolon", "tab", "bar", "space", or NULL for a delimiter without a name. */
const char *read_delimiter_name(char delimiter);
