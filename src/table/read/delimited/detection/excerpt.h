/* The first records of delimited text, from which its form is decided. */
#pragma once

#include "../../bytes/source.h"
#include "../records.h"

typedef enum CellKind {
    CELL_BLANK,
    CELL_MISSING,
    CELL_NUMBER,
    CELL_DATE,
    CELL_WORD,
} CellKind;

typedef struct Record {
    size_t line;
    size_t next_line;
    size_t width;
    size_t filled; /* cells that are not blank */
    size_t extent; /* up to the last of those */
    const char **cells;
} Record;

/* Records that are blank throughout are left out. */
typedef struct Excerpt {
    size_t count;
    Record *records;
    const Record *names; /* the record that is known to be the header, or NULL */
} Excerpt;

/* Whole lines from the start of a text, below any that an option skips. */
typedef struct Head {
    const char *text;
    size_t size;
    size_t offset; /* in the source */
    size_t first_line;
    bool is_complete; /* nothing follows */
} Head;

MUST_CHECK Status excerpt_head(const Reader *reader, const Source *source, Window *window,
                               Head *head);

MUST_CHECK Status excerpt_parse(const Head *head, const Dialect *dialect, Arena *arena,
                                Excerpt *excerpt, Error *error);

/* The commonest width, and the larger of equals; `*count` is how many records have it. */
size_t excerpt_usual_width(const Excerpt *excerpt, size_t least, size_t *count);

/* Without its first records. */
Excerpt excerpt_below(const Excerpt *excerpt, size_t skipped);

/* Whether any record has this text in the column. */
bool excerpt_holds(const Excerpt *body, size_t column, const char *text);

/* Blank beyond the record's width. */
const char *record_cell(const Record *record, size_t column);
CellKind record_kind(const Record *record, size_t column);
size_t record_count_kind(const Record *record, CellKind kind);
bool record_has_values(const Record *record); /* numbers or dates */
