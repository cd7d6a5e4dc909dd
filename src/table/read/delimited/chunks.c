#include "chunks.h"

#include "../draft.h"
#include "base/limits.h"
#include "base/macros.h"

#include <string.h>

enum {
    CHUNK_SIZE = 512 << 10,
    CHUNK_SIZE_PER_COLUMN = 256, /* so that a wide file's chunk fills whole cache lines */
    FORECAST_BYTES = 64 << 20,
    QUICKLY_COUNTED = 1 << 30,
};

/* How much of some text is whole records. */
typedef struct Cut {
    size_t size;
    const char *open_quote; /* of a field that has not ended; NULL if there is none */
    bool is_runaway;        /* that field has run into the quotes of a later line */
} Cut;

static bool is_padding(char byte, char delimiter) {
    return (byte == ' ' || byte == '\t') && byte != delimiter && delimiter != ' ';
}

static bool is_boundary(char byte, char delimiter) {
    return byte == delimiter || lines_is_end(byte) || (delimiter == ' ' && byte == '\t');
}

/* As in libcsv, a quote anywhere else is an ordinary character, such as an inch mark. */
static bool opens_field(const char *text, const char *quote, char delimiter) {
    while (quote > text && is_padding(quote[-1], delimiter)) {
        quote--;
    }
    return quote == text || is_boundary(quote[-1], delimiter);
}

/* The end of the quoted field that opens at `open`, or NULL. libcsv lets a lone quote stand inside
 * a field. Over several lines that is the mark of a closing quote that was forgotten. */
static const char *find_field_end(const char *open, const char *end, char delimiter, Cut *cut) {
    bool has_lone_quote = false;
    for (const char *cursor = open + 1;;) {
        const char *quote = memchr(cursor, '"', (size_t)(end - cursor));
        if (quote == NULL) {
            return NULL;
        }
        cursor = quote + 1;
        if (cursor < end && *cursor == '"') {
            cursor++;
            continue;
        }
        while (cursor < end && is_padding(*cursor, delimiter)) {
            cursor++;
        }
        if (cursor == end || is_boundary(*cursor, delimiter)) {
            cut->is_runaway =
                has_lone_quote && records_count_lines(open, (size_t)(quote - open)) > 0;
            return cut->is_runaway ? NULL : cursor;
        }
        has_lone_quote = true;
    }
}

/* Unless the text `is_last`, a CR at its very end may be half of a pair, and is no place to cut. */
static Cut find_cut(const char *text, size_t size, const Dialect *dialect, bool is_last) {
    const char *const end = text + size - (!is_last && text[size - 1] == '\r');
    Cut cut = {0};
    for (const char *cursor = text; cursor < end;) {
        const char *quote =
            dialect->ignores_quotes ? NULL : memchr(cursor, '"', (size_t)(end - cursor));
        for (const char *last = quote != NULL ? quote : end; last > cursor; last--) {
            if (lines_is_end(last[-1])) {
                cut.size = (size_t)(last - text);
                break;
            }
        }
        if (quote == NULL) {
            break;
        }
        cursor = opens_field(text, quote, dialect->delimiter)
                     ? find_field_end(quote, end, dialect->delimiter, &cut)
                     : quote + 1;
        if (cursor == NULL) {
            cut.open_quote = quote;
            return cut;
        }
    }
    cut.size = is_last ? size : cut.size;
    return cut;
}

/* Gives the chunk its size, looking further until it holds a whole record. */
static Status measure_chunk(const Reader *reader, const Source *source, const Dialect *dialect,
                            size_t chunk_size, Window *window, Chunk *chunk) {
    const size_t left = source->size - chunk->offset;
    const size_t most = size_min(left, LIMIT_LINE_BYTES + strlen("\r\n"));
    for (size_t size = size_min(chunk_size, most);; size = size_min(2 * size, most)) {
        TRY(source_fetch(reader, source, chunk->offset, size, window));
        const Cut cut = find_cut(window->text, size, dialect, size == left);
        const bool is_stuck = cut.size == 0 && size == most;

        if (cut.open_quote != NULL && (cut.is_runaway || size == left || is_stuck)) {
            const size_t before = (size_t)(cut.open_quote - window->text);
            return FAIL(&reader->task->error,
                        "The quote that opens a cell on line %zu of %s is never closed. Close it, "
                        "or add quote=none if quotes are ordinary characters in this file.",
                        chunk->first_line + records_count_lines(window->text, before),
                        reader->name);
        }
        if (is_stuck) {
            return reader_fail_limit(reader, LIMIT_LINE_BYTES >> 20, "MB in one line");
        }
        if (cut.size > 0) {
            chunk->size = cut.size;
            return STATUS_OK;
        }
    }
}

/* A file is refused early if it would be too large even with the rest of its rows twice as long as
 * those so far. The message gives the likelier figure. */
static Status forecast(const Reader *reader, size_t width, size_t rows, size_t done, size_t left) {
    const size_t more = (size_t)((double)rows * (double)left / (double)done);
    return drafts_require(reader, width, rows + more / 2) == STATUS_OK
               ? STATUS_OK
               : drafts_require(reader, width, rows + more);
}

Status chunks_cut(const Reader *reader, const Source *source, const Dialect *dialect, size_t offset,
                  size_t first_line, size_t width, Arena *arena, ChunkList *chunks) {
    WINDOW(window);
    const size_t chunk_size = size_max(CHUNK_SIZE, width * CHUNK_SIZE_PER_COLUMN);
    *chunks = (ChunkList){0};
    TRY(drafts_require(reader, width, 0));

    while (offset < source->size) {
        Chunk chunk = {.offset = offset, .first_line = first_line, .first_row = chunks->most_rows};
        TRY(measure_chunk(reader, source, dialect, chunk_size, window, &chunk));

        const LineTally lines = records_tally_lines(window->text, chunk.size);
        chunk.most_rows = lines.filled;
        ARENA_APPEND(arena, chunks->items, chunks->count, chunk);
        offset += chunk.size;
        first_line += lines.ends;
        chunks->most_rows += chunk.most_rows;
        if (chunks->most_rows > LIMIT_ROWS) {
            return reader_fail_limit(reader, LIMIT_ROWS, "rows");
        }
        if (source->size - offset > QUICKLY_COUNTED &&
            chunks->count % size_blocks(FORECAST_BYTES, chunk_size) == 0) {
            TRY(forecast(reader, width, chunks->most_rows, offset, source->size - offset));
        }
        TRY(task_check(reader->task));
    }
    return arena_check(arena, &reader->task->error);
}
