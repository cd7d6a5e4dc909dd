/* Naming columns: the COLS syntax of docs/language.md. */
#pragma once

#include "table/names.h"

typedef struct Selection {
    ColumnList list;
    const bool *named;   /* for each: asked for by name, not swept in by a pattern or a span */
    bool idle_exclusion; /* some -name left out nothing that had been chosen */
} Selection;

/* `name` is bare, without backticks. It matches exactly, else ignoring case if only one column
 * does. The error for no match suggests the nearest name. Linear in the columns. */
MUST_CHECK Status selection_find(const Table *table, const char *name, const Column **column,
                                 Error *error);

/* `text` is COLS as typed, with its items separated by spaces or commas. The list is never empty,
 * and holds each column once, in the order of first mention. A name costs constant time, and a
 * pattern one pass over the columns. */
MUST_CHECK Status selection_parse(const Table *table, const char *text, Arena *arena,
                                  ColumnList *list, Error *error);

/* The same, telling also how the columns were asked for. */
MUST_CHECK Status selection_resolve(const Names *names, const char *text, Arena *arena,
                                    Selection *selection, Error *error);
