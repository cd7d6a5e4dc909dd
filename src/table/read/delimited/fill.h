/* Parsing the chunks of delimited text into drafts, on all threads. */
#pragma once

#include "../draft.h"
#include "chunks.h"

typedef struct LongRow {
    size_t line; /* 0 for none */
    size_t cells;
} LongRow;

typedef struct Filling {
    const Reader *reader;
    const Source *source;
    const Dialect *dialect;
    ChunkList chunks;
    size_t width;
    Draft **targets;     /* by field; NULL for a field that is not wanted */
    bool keeps_spelling; /* every cell is taken as a word */

    bool *is_short; /* by row, with room for chunks.most_rows; filled in */
    size_t empty_rows;
    LongRow long_row; /* the first near the end, which may yet prove to be a note */
} Filling;

/* Fills the targets' cells and words, and the drafts' rows and lines. Rows that are blank
 * throughout are left out, short ones are padded, and a long one is an error unless it is near
 * the end. */
MUST_CHECK Status fill_drafts(Filling *filling, Drafts *drafts);

MUST_CHECK Status fill_fail_long_row(const Reader *reader, const Filling *filling, LongRow row);
