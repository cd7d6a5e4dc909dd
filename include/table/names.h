/* Finding a table's columns by name, and reading names as users type them. */
#pragma once

#include "table/table.h"

/* A hash table of the column names, which ignores case. */
typedef struct Names {
    const Table *table;
    size_t slot_count;
    const uint32_t *slots; /* a column's position + 1, or 0 where free */
} Names;

/* Linear in the columns; each search then takes constant time. */
MUST_CHECK Status names_index(const Table *table, Arena *arena, Names *names, Error *error);

/* The position of the column with exactly this name, else of the only one that matches ignoring
 * case, else the table's column_count. */
size_t names_search(const Names *names, const char *name);

/* As names_search, with an error that suggests the nearest name. */
MUST_CHECK Status names_find(const Names *names, const char *name, size_t *position, Error *error);

/* The bytes at the start of `text` that make a name needing no quotes: a letter or an underscore,
 * then also digits and full stops. Everything beyond ASCII counts as a letter. */
size_t names_plain_length(const char *text);

/* True for and, or, not, in, missing, true and false in any case, which EXPR keeps for itself. */
bool names_is_keyword(const char *word);

/* The end of the quoted text that opens at `text`, past its closing mark; NULL if there is none. */
const char *names_quote_end(const char *text);

/* What stands between the marks of such a text, with doubled marks and escapes resolved. */
const char *names_unquote(Arena *arena, const char *text, const char *end);

/* A name as COLS and EXPR read it back: in backticks if it is odd, with a backtick doubled, and a
 * backslash or a control character escaped as in a quoted string. */
const char *names_quote(Arena *arena, const char *name);
