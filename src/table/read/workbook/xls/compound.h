/* The stream that holds a workbook within a compound file ([MS-CFB]). */
#pragma once

#include "../../reader.h"

#include <endian.h>
#include <string.h>

typedef struct Stream {
    uint8_t *bytes; /* a copy, in one piece */
    size_t size;
    size_t *offsets; /* of each piece in the file */
    size_t piece_size;
} Stream;

MUST_CHECK Status compound_find_workbook(const Reader *reader, Bytes file, Arena *arena,
                                         Stream *stream);

/* Puts the stream's bytes back in their places. */
void compound_store(const Stream *stream, char *file);

static inline size_t little_16(const void *bytes) {
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return le16toh(value);
}

static inline size_t little_32(const void *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return le32toh(value);
}
