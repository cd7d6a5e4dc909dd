#include "writers.h"

#include <string.h>
#include <unistr.h>

static bool is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

/* SPSS counts bytes, and Stata characters. */
static size_t measure(const char *start, const char *end, Package package) {
    const size_t bytes = (size_t)(end - start);
    return package == PACKAGE_STATA ? u8_mbsnlen((const uint8_t *)start, bytes) : bytes;
}

const char *write_shortened(Arena *arena, const char *text, Package package, size_t longest,
                            const char *gap) {
    const char *const end = text + strlen(text);
    if (measure(text, end, package) <= longest) {
        return text;
    }
    const size_t head_room = (longest - strlen(gap)) / 2;
    const size_t tail_room = longest - strlen(gap) - head_room;

    const char *head_end = text;
    for (const char *cursor = text; measure(text, cursor, package) <= head_room;) {
        head_end = cursor;
        while (is_continuation(*++cursor)) {
        }
    }
    const char *tail = end;
    for (const char *cursor = end; measure(cursor, end, package) <= tail_room;) {
        tail = cursor;
        while (is_continuation(*--cursor)) {
        }
    }
    return arena_format(arena, "%.*s%s%s", (int)(head_end - text), text, gap, tail);
}
