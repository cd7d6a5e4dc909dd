#include "unpack.h"

#include "base/limits.h"
#include "base/macros.h"
#include "signature.h"

#include <bzlib.h>
#include <endian.h>
#include <errno.h>
#include <lzma.h>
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
    const char *fault = outcome == Z_BUF_ERROR ? "the archive ends" : "the archive is corrupt";
    const bool has_lines = !bytes->is_binary && signature_is_text((Bytes){buffer_text(&bytes->held),
                                                                          bytes->held.length});
    return reader_fail_damaged(reader, has_lines ? arena_format(reader->arena, "%s after line %zu",
                                                                fault, spool_lines(bytes))
                                                 : fault);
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

static Status unpack_gzip(const Reader *reader, const Source *source, Spool *bytes) {
    z_stream stream = {0};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK) {
        return reader_fail_memory(reader);
    }
    task_stage(reader->task, "unpacking");
    const Status status = inflate_all(reader, source, &stream, bytes);
    inflateEnd(&stream);
    return status;
}

/* ---- xz and bzip2, whose outcomes are told as zlib's */

typedef struct Flow {
    char *input;
    size_t input_size;
    bool is_last; /* no input follows this */
    char output[PIECE];
    size_t output_size;
} Flow;

/* Takes what input it can, and fills the output. Z_STREAM_END is for the last archive's end. */
typedef int (*Decode)(void *stream, Flow *flow);

static Status decode_all(const Reader *reader, const Source *source, Decode decode, void *stream,
                         Spool *bytes) {
    WINDOW(window);
    Flow flow = {0};
    task_stage(reader->task, "unpacking");
    for (size_t fetched = 0;;) {
        if (flow.input_size == 0) {
            flow.input_size = size_min(source->size - fetched, PIECE);
            TRY(source_fetch(reader, source, fetched, flow.input_size, window));
            flow.input = window->text;
            fetched += flow.input_size;
            flow.is_last = fetched == source->size;
        }
        const int outcome = decode(stream, &flow);
        TRY(spool_append(reader, bytes, flow.output, flow.output_size));
        if (outcome != Z_OK) {
            return outcome == Z_STREAM_END ? STATUS_OK : fail_to_inflate(reader, outcome, bytes);
        }
        TRY(task_progress(reader->task, fetched - flow.input_size, source->size));
    }
}

static void advance(Flow *flow, size_t input_left, size_t room_left) {
    flow->input += flow->input_size - input_left;
    flow->input_size = input_left;
    flow->output_size = PIECE - room_left;
}

static int decode_xz(void *context, Flow *flow) {
    lzma_stream *stream = context;
    stream->next_in = (const uint8_t *)flow->input;
    stream->avail_in = flow->input_size;
    stream->next_out = (uint8_t *)flow->output;
    stream->avail_out = PIECE;
    const lzma_ret outcome = lzma_code(stream, flow->is_last ? LZMA_FINISH : LZMA_RUN);
    advance(flow, stream->avail_in, stream->avail_out);
    return outcome == LZMA_OK           ? Z_OK
           : outcome == LZMA_STREAM_END ? Z_STREAM_END
           : outcome == LZMA_BUF_ERROR  ? Z_BUF_ERROR
           : outcome == LZMA_MEM_ERROR  ? Z_MEM_ERROR
                                        : Z_DATA_ERROR;
}

static Status unpack_xz(const Reader *reader, const Source *source, Spool *bytes) {
    lzma_stream stream __attribute__((cleanup(lzma_end))) = LZMA_STREAM_INIT;
    return lzma_stream_decoder(&stream, UINT64_MAX, LZMA_CONCATENATED) == LZMA_OK
               ? decode_all(reader, source, decode_xz, &stream, bytes)
               : reader_fail_memory(reader);
}

static int decode_bzip2(void *context, Flow *flow) {
    bz_stream *stream = context;
    flow->output_size = 0;
    if (stream->state == NULL && BZ2_bzDecompressInit(stream, 0, 0) != BZ_OK) {
        return Z_MEM_ERROR;
    }
    stream->next_in = flow->input;
    stream->avail_in = (unsigned)flow->input_size;
    stream->next_out = flow->output;
    stream->avail_out = PIECE;
    const int outcome = BZ2_bzDecompress(stream);
    advance(flow, stream->avail_in, stream->avail_out);

    const bool is_spent = flow->is_last && flow->input_size == 0;
    if (outcome == BZ_STREAM_END) {
        BZ2_bzDecompressEnd(stream); /* another may be joined to it */
        return is_spent ? Z_STREAM_END : Z_OK;
    }
    if (outcome == BZ_OK) {
        return is_spent && flow->output_size == 0 ? Z_BUF_ERROR : Z_OK;
    }
    return outcome == BZ_MEM_ERROR ? Z_MEM_ERROR : Z_DATA_ERROR;
}

static Status unpack_bzip2(const Reader *reader, const Source *source, Spool *bytes) {
    bz_stream stream = {0};
    const Status status = decode_all(reader, source, decode_bzip2, &stream, bytes);
    BZ2_bzDecompressEnd(&stream);
    return status;
}

static bool has_at(Bytes start, size_t offset, const char *mark) {
    return start.size > offset && strncmp(start.data + offset, mark, strlen(mark)) == 0;
}

Unpack unpack_for(Bytes start) {
    return has_at(start, 0, "\x1f\x8b")                            ? unpack_gzip
           : has_at(start, 0, "\3757zXZ")                          ? unpack_xz
           : has_at(start, 0, "BZh") && has_at(start, 4, "1AY&SY") ? unpack_bzip2
                                                                   : NULL;
}
