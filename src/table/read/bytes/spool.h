/* Bytes that come in order, from a pipe or an archive, and are then read like a file.
 *
 * A few megabytes stay in memory. More go to a temporary file, which only its owner can read and
 * which has no name, so that it goes with the process however that ends. */
#pragma once

#include "base/buffer.h"
#include "source.h"

typedef struct Spool {
    bool is_binary; /* so the limits on lines do not apply; its first bytes may also tell */
    Buffer held;    /* what follows the stored bytes */

    const char *folder; /* of the file; NULL until there is one */
    int descriptor;
    size_t stored;
    size_t stored_lines;
    size_t open_line; /* the stored bytes since the last line end */
    bool ends_in_return;
} Spool;

/* Declares `Spool *name`, which is cleared when the scope ends. */
#define SPOOL(name)                                                                                \
    Spool name##_storage __attribute__((cleanup(spool_clear))) = {0};                              \
    Spool *const name = &name##_storage

void spool_clear(Spool *spool);

/* Fails as soon as the bytes, the lines or one line are well past their limit. */
MUST_CHECK Status spool_append(const Reader *reader, Spool *spool, const char *bytes, size_t size);

size_t spool_size(const Spool *spool);
size_t spool_lines(const Spool *spool);

/* The source lasts until the spool is changed. */
MUST_CHECK Status spool_finish(const Reader *reader, Spool *spool, Source *source);
