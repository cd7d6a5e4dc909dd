/* One gzip member (RFC 1952) from blocks that threads pack apart. Each block ends on a byte, so
 * that they can be joined as they are. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>
#include <stdio.h>

/* Of text before it was packed. Start with zeros. */
typedef struct Gzip {
    uint32_t checksum;
    size_t size;
} Gzip;

typedef struct GzipBlock {
    Buffer bytes;
    Gzip unpacked;
} GzipBlock;

/* Replaces the block's text with its packed form. */
MUST_CHECK Status gzip_pack(GzipBlock *block, Error *error);

/* Between the start and the end, the caller counts and writes each block in turn. */
void gzip_start(FILE *stream);
void gzip_count(Gzip *gzip, const GzipBlock *block);
void gzip_end(const Gzip *gzip, FILE *stream);
