#include "unpack.h"

#include "base/limits.h"
#include "base/macros.h"

#include <endian.h>
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    PIECE = 64 << 10,
    GZIP_WINDOW = MAX_WBITS + 16,
    GZIP_FIRST_BYTE = 0x1f,
    FORECAST_SIZE = 64 << 20,
    POLL_MILLISECONDS = 20,
};

Status unpack_pipe(const Reader *reader, int descriptor, Spool *bytes) {
    for (;;) {
        TRY(task_check(reader->task));
        if (poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0) {
            continue;
        }
        char piece[PIECE];
        const ssize_t size = read(descriptor, piece, sizeof piece);
        if (size == 0) {
            return STATUS_OK;
        }
        if (size > 0) {
            TRY(spool_append(reader, bytes, piece, (size_t)size));
        } else if (errno != EINTR && errno != EAGAIN) {
            return FAIL(&reader->task->error, "Cannot read %s: %s.", reader->name, strerror(errno));
        }
    }
}

/* An archive ends with its unpacked size, but only modulo 4 GB, and only of its last member. */
static Status find_stated_size(const Reader *reader, const Source *source, double *size) {
    WINDOW(end);
    uint32_t stated = 0;
    if (source->size >= sizeof stated) {
        TRY(source_fetch(reader, source, source->size - sizeof stated, sizeof stated, end));
        memcpy(&stated, end->text, sizeof stated);
    }
    *size = le32toh(stated);
    return STATUS_OK;
}

/* At the rate so far, so that a refusal need not wait for the gigabytes. Where the stated size
 * agrees with that, it gives the exact figure. */
static bool will_pass_limit(size_t unpacked, double share_done, double stated) {
    const double expected = (double)unpacked / share_done;
    const double exact = stated + 0x1p32 * round((expected - stated) / 0x1p32);
    const bool agrees = fabs(exact - expected) < 0.05 * expected;
    return unpacked > FORECAST_SIZE && (agrees ? exact : expected) > (double)LIMIT_UNPACKED_BYTES;
}

static Status fail_to_inflate(const Reader *reader, int outcome, const Spool *bytes) {
    if (outcome == Z_MEM_ERROR) {
        return reader_fail_memory(reader);
    }
    return reader_fail_damaged(reader, arena_format(reader->arena, "the archive %s after line %zu",
                                                    outcome == Z_BUF_ERROR ? "ends" : "is corrupt",
                                                    spool_lines(bytes)));
}

static Status fail_after_end(const Reader *reader, const Spool *bytes) {
    return FAIL(&reader->task->error,
                "%s has other bytes after the archive ends, at line %zu, and they may be more "
                "data. If they are not, unpack it with gunzip, which leaves them out.",
                reader->name, spool_lines(bytes));
}

static void skip_zeros(z_stream *stream) {
    while (stream->avail_in > 0 && stream->next_in[0] == 0) {
        stream->next_in++;
        stream->avail_in--;
    }
}

static Status inflate_all(const Reader *reader, const Source *source, z_stream *stream,
                          Spool *bytes) {
    WINDOW(window);
    double stated;
    TRY(find_stated_size(reader, source, &stated));

    size_t fetched = 0;
    for (int outcome = Z_OK;;) {
        if (stream->avail_in == 0) {
            const size_t size = size_min(source->size - fetched, PIECE);
            TRY(source_fetch(reader, source, fetched, size, window));
            stream->next_in = (const Bytef *)window->text;
            stream->avail_in = (uInt)size;
            fetched += size;
        }
        /* Archives may be joined end to end, and each may be padded with zeros. */
        if (outcome == Z_STREAM_END) {
            skip_zeros(stream);
            if (stream->avail_in == 0 && fetched == source->size) {
                return STATUS_OK;
            }
            if (stream->avail_in == 0) {
                continue;
            }
            if (stream->next_in[0] != GZIP_FIRST_BYTE) {
                return fail_after_end(reader, bytes);
            }
            inflateReset(stream);
        }

        char piece[PIECE];
        stream->next_out = (Bytef *)piece;
        stream->avail_out = PIECE;
        outcome = inflate(stream, Z_NO_FLUSH);
        TRY(spool_append(reader, bytes, piece, PIECE - stream->avail_out));
        if (outcome != Z_OK && outcome != Z_STREAM_END) {
            return fail_to_inflate(reader, outcome, bytes);
        }

        const size_t used = fetched - stream->avail_in;
        if (will_pass_limit(spool_size(bytes), (double)used / (double)source->size, stated)) {
            return reader_fail_unpacked_size(reader);
        }
        TRY(task_progress(reader->task, used, source->size));
    }
}

Status unpack_gzip(const Reader *reader, const Source *source, Spool *bytes) {
    z_stream stream = {0};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK) {
        return reader_fail_memory(reader);
    }
    task_stage(reader->task, "unpacking");
    const Status status = inflate_all(reader, source, &stream, bytes);
    inflateEnd(&stream);
    return status;
}
