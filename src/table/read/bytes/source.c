#include "source.h"

#include "base/macros.h"
#include "base/parallel.h"

#include <endian.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    HASHED_PIECE = 256 << 10,
    LOADED_PIECE = 16 << 20,
};

typedef struct Hashing {
    const Reader *reader;
    const Source *source;
    Window *windows; /* by worker */
    uint64_t *hashes;
} Hashing;

void window_free(Window *window) {
    arena_clear(&window->arena);
}

static Status copy_bytes(const Reader *reader, const Source *source, size_t offset, size_t size,
                         char *copy) {
    if (source->data != NULL) {
        memcpy(copy, source->data + offset, size);
        return STATUS_OK;
    }
    for (size_t done = 0; done < size;) {
        const ssize_t count = pread(source->descriptor, copy + done,
                                    size_min(size - done, LOADED_PIECE), (off_t)(offset + done));
        if (count == 0) {
            return reader_fail_changed(reader);
        }
        if (count < 0 && errno != EINTR) {
            return FAIL(&reader->task->error, "Cannot read %s: %s.", reader->name, strerror(errno));
        }
        done += count > 0 ? (size_t)count : 0;
        TRY(task_check(reader->task));
    }
    return STATUS_OK;
}

Status window_reserve(const Reader *reader, size_t size, Window *window) {
    if (size >= window->capacity) {
        arena_clear(&window->arena);
        window->text = ARENA_ARRAY(&window->arena, char, size + size / 8 + 1);
        window->capacity = window->text != NULL ? size + size / 8 + 1 : 0;
        TRY(arena_check(&window->arena, &reader->task->error));
    }
    window->text[size] = '\0';
    return STATUS_OK;
}

Status source_fetch(const Reader *reader, const Source *source, size_t offset, size_t size,
                    Window *window) {
    TRY(window_reserve(reader, size, window));
    return copy_bytes(reader, source, offset, size, window->text);
}

static Status hash_piece(void *context, size_t begin, size_t end, Task *task) {
    const Hashing *hashing = context;
    Reader reader = *hashing->reader;
    reader.task = task;

    Window *window = &hashing->windows[task->worker];
    TRY(source_fetch(&reader, hashing->source, begin, end - begin, window));
    hashing->hashes[begin / HASHED_PIECE] = htole64(XXH3_64bits(window->text, end - begin));
    return STATUS_OK;
}

Status source_checksum(const Reader *reader, const Source *source, uint64_t *checksum) {
    SCRATCH(scratch);
    Task *task = reader->task;
    const size_t pieces = size_blocks(source->size, HASHED_PIECE);
    Hashing hashing = {
        .reader = reader,
        .source = source,
        .windows = ARENA_ARRAY(scratch, Window, task->threads),
        .hashes = ARENA_ARRAY(scratch, uint64_t, pieces),
    };
    TRY(arena_check(scratch, &task->error));

    const Status status = parallel_blocks(task, source->size, HASHED_PIECE, hash_piece, &hashing);
    for (size_t worker = 0; worker < task->threads; worker++) {
        window_free(&hashing.windows[worker]);
    }
    *checksum = XXH3_64bits(hashing.hashes, pieces * sizeof *hashing.hashes);
    return status;
}
