/* The bytes of a file: in memory, or fetched from the disk piece by piece. A mapping would be
 * simpler, but kills the process when another program shortens the file. */
#pragma once

#include "../reader.h"

typedef struct Source {
    const char *data; /* NULL while the bytes are on the disk */
    int descriptor;
    size_t size;
} Source;

/* Room for pieces of a source, which is used again for each. */
typedef struct Window {
    Arena arena;
    char *text;
    size_t capacity;
} Window;

/* Declares `Window *name`, which is freed when the scope ends. */
#define WINDOW(name)                                                                               \
    Window name##_storage __attribute__((cleanup(window_free))) = {0};                             \
    Window *const name = &name##_storage

void window_free(Window *window);

/* Makes room for `size` bytes, and puts a zero byte after them. */
MUST_CHECK Status window_reserve(const Reader *reader, size_t size, Window *window);

/* Copies bytes to the start of the window, and puts a zero byte after them. */
MUST_CHECK Status source_fetch(const Reader *reader, const Source *source, size_t offset,
                               size_t size, Window *window);

/* XXH3 of the XXH3 of each piece, so that all threads can take part. */
MUST_CHECK Status source_checksum(const Reader *reader, const Source *source, uint64_t *checksum);
