/* Splitting text into lines, and with libcsv into records and fields. */
#pragma once

#include "base/error.h"
#include "fixed.h"
#include "lines.h"

#include <stdbool.h>
#include <stddef.h>

/* Stands for a line break inside a worksheet's cell, so that lines remain the sheet's rows. XML
 * cannot hold this character. */
#define SHEET_BREAK '\x1e'

/* Starts a cell that a worksheet stores as text, so that it cannot pass for a stored number. */
#define SHEET_TEXT '\x1f'

typedef struct Dialect {
    char delimiter;
    FixedColumns fixed; /* with a space, if their places part the cells */
    bool merges_tabs;   /* with a tab, if a run of them parts just two cells */
    bool ignores_quotes;
    size_t sheet_width; /* of text made from a worksheet, whose rows end at their last cell */
    const struct SheetShape *sheet; /* of the same; otherwise NULL */
} Dialect;

/* True where any run of delimiters parts two cells, so that none can be empty. */
static inline bool records_are_spaced(const Dialect *dialect) {
    return (dialect->delimiter == ' ' && dialect->fixed.count == 0) || dialect->merges_tabs;
}

/* A field is followed by a zero byte, and may be changed. It is NULL if empty and unquoted. */
typedef void (*FieldHandler)(void *field, size_t length, void *context);

/* Called for each CR and LF outside quotes, and with -1 for a last line that has neither. */
typedef void (*LineHandler)(int end, void *context);

/* `text` may be changed. Unless it `is_complete`, an unfinished last record is never ended. */
MUST_CHECK Status records_parse(const Dialect *dialect, char *text, size_t size, bool is_complete,
                                FieldHandler on_field, LineHandler on_line, void *context,
                                Error *error);

/* Follows the line number through the handlers' calls. */
typedef struct LineCounter {
    size_t line;   /* on which the present record starts */
    size_t breaks; /* inside its fields so far */
    bool after_return;
} LineCounter;

static inline void records_end_line(LineCounter *counter, int end, bool had_fields) {
    const bool completes_pair = end == '\n' && counter->after_return && !had_fields;
    counter->line += counter->breaks + !completes_pair;
    counter->breaks = 0;
    counter->after_return = end == '\r';
}

/* Makes a field into the text that it stands for: counts its line breaks, and takes off the
 * apostrophe that kept it from running as a formula. */
const char *records_clean(const Dialect *dialect, LineCounter *counter, char *field,
                          size_t *length);

typedef struct LineTally {
    size_t ends;   /* of any kind: LF, CR LF and CR */
    size_t filled; /* lines that are not empty, which bound the rows */
} LineTally;

LineTally records_tally_lines(const char *text, size_t size);

static inline size_t records_count_lines(const char *text, size_t size) {
    return records_tally_lines(text, size).ends;
}
