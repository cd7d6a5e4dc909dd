/* Cutting delimited text, outside quotes, into chunks that threads can parse apart. */
#pragma once

#include "../bytes/source.h"
#include "records.h"

typedef struct Chunk {
    size_t offset;
    size_t size;
    size_t first_line;
    size_t first_row; /* the most rows that the chunks before it can hold */
    size_t most_rows;
} Chunk;

typedef struct ChunkList {
    size_t count;
    Chunk *items;
    size_t most_rows;
} ChunkList;

/* Cuts the source from `offset`, which starts `first_line`, for a table of `width` columns. Fails
 * at a quote that is never closed, or a line or a table that is too large. One quick pass. */
MUST_CHECK Status chunks_cut(const Reader *reader, const Source *source, const Dialect *dialect,
                             size_t offset, size_t first_line, size_t width, Arena *arena,
                             ChunkList *chunks);
