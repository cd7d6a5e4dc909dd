#include "gzip.h"

#include <endian.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    PIECE = 64 << 10,
    LEVEL = 4, /* on numbers, the usual 6 takes three times as long to save a twentieth */
    MEMORY_LEVEL = 8,
};

Status gzip_pack(GzipBlock *block, Error *error) {
    const Bytef *text = (const Bytef *)buffer_text(&block->bytes);
    const size_t size = block->bytes.length;
    z_stream stream = {.next_in = text, .avail_in = (uInt)size};
    if (stream.avail_in != size || deflateInit2(&stream, LEVEL, Z_DEFLATED, -MAX_WBITS,
                                                MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        return FAIL(error, OUT_OF_MEMORY);
    }

    Buffer packed = {0};
    do {
        char piece[PIECE];
        stream.next_out = (Bytef *)piece;
        stream.avail_out = PIECE;
        deflate(&stream, Z_SYNC_FLUSH);
        buffer_append(&packed, piece, PIECE - stream.avail_out);
    } while (stream.avail_out == 0);
    deflateEnd(&stream);

    block->unpacked = (Gzip){(uint32_t)crc32_z(0, text, size), size};
    buffer_free(&block->bytes);
    block->bytes = packed;
    return buffer_check(&packed, error);
}

/* Without a name or a time, so that the same table gives the same bytes. */
void gzip_start(FILE *stream) {
    static const uint8_t header[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3};
    fwrite(header, 1, sizeof header, stream);
}

void gzip_count(Gzip *gzip, const GzipBlock *block) {
    const Gzip *next = &block->unpacked;
    gzip->checksum = (uint32_t)crc32_combine(gzip->checksum, next->checksum, (z_off_t)next->size);
    gzip->size += next->size;
}

void gzip_end(const Gzip *gzip, FILE *stream) {
    static const uint8_t empty_last_block[] = {3, 0};
    const uint32_t trailer[] = {htole32(gzip->checksum), htole32((uint32_t)gzip->size)};
    fwrite(empty_last_block, 1, sizeof empty_last_block, stream);
    fwrite(trailer, 1, sizeof trailer, stream);
}
