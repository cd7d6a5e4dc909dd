/* A source that is read a few bytes at a time, as ReadStat does. */
#pragma once

#include "source.h"

/* Start with the first three members. */
typedef struct ByteStream {
    const Reader *reader;
    const Source *source;
    Window *window;
    size_t window_start;
    size_t window_end;
    size_t position;
    Status status; /* of fetching; once that has failed, nothing more is read */
} ByteStream;

/* Returns how many bytes there were. */
size_t byte_stream_read(ByteStream *stream, void *room, size_t size);

/* False, and without moving, for a position past the end. */
bool byte_stream_seek(ByteStream *stream, size_t position);
