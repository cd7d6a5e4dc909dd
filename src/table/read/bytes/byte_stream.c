#include "byte_stream.h"

#include "base/macros.h"

#include <string.h>

enum {
    WINDOW_BYTES = 256 << 10,
};

size_t byte_stream_read(ByteStream *stream, void *room, size_t size) {
    const size_t left = stream->source->size - stream->position;
    size = size_min(size, left);
    if (size == 0 || stream->status != STATUS_OK) {
        return 0;
    }
    if (stream->position < stream->window_start || stream->position + size > stream->window_end) {
        const size_t fetched = size_min(size_max(size, WINDOW_BYTES), left);
        stream->status =
            source_fetch(stream->reader, stream->source, stream->position, fetched, stream->window);
        if (stream->status != STATUS_OK) {
            return 0;
        }
        stream->window_start = stream->position;
        stream->window_end = stream->position + fetched;
    }
    memcpy(room, stream->window->text + (stream->position - stream->window_start), size);
    stream->position += size;
    return size;
}

bool byte_stream_seek(ByteStream *stream, size_t position) {
    if (position > stream->source->size) {
        return false;
    }
    stream->position = position;
    return true;
}
