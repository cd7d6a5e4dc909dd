/* Lines of text, whether they end in LF, CR or both. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

static inline bool lines_is_end(char byte) {
    return byte == '\n' || byte == '\r';
}

/* The bytes of the first `lines` lines, or `size` if there are no more than that. */
size_t lines_skip(const char *text, size_t size, size_t lines);
