#include "spool.h"

#include "../delimited/records.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/memory.h"
#include "signature.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    HELD_BYTES = 4 << 20,
    SPARE_LINES = 1000, /* for a title and a header; the rows are counted exactly later */
    SPARE_MEMORY = 64 << 20,
};

void spool_clear(Spool *spool) {
    if (spool->folder != NULL) {
        close(spool->descriptor);
    }
    buffer_free(&spool->held);
    *spool = (Spool){0};
}

size_t spool_size(const Spool *spool) {
    return spool->stored + spool->held.length;
}

size_t spool_lines(const Spool *spool) {
    const char *held = buffer_text(&spool->held);
    const bool completes_pair = spool->ends_in_return && held[0] == '\n';
    return spool->stored_lines + records_count_lines(held, spool->held.length) - completes_pair;
}

static Status fail_to_store(const Reader *reader, const char *folder, int cause) {
    return FAIL(&reader->task->error,
                "%s needs a temporary file, which cannot be written in %s: %s. Free some space "
                "there, or set TMPDIR to another folder.",
                reader->name, folder, strerror(cause));
}

/* /var/tmp comes before /tmp, which is often itself in memory. */
static Status create_file(const Reader *reader, Spool *spool) {
    SCRATCH(scratch);
    const char *folder = getenv("TMPDIR");
    if (folder == NULL || folder[0] == '\0') {
        folder = access("/var/tmp", W_OK) == 0 ? "/var/tmp" : P_tmpdir;
    }
    const char *pattern = arena_format(scratch, "%s/asterism-XXXXXX", folder);
    char *path = ARENA_COPY(scratch, char, pattern, strlen(pattern) + 1);
    TRY(arena_check(scratch, &reader->task->error));

    spool->descriptor = mkostemp(path, O_CLOEXEC);
    if (spool->descriptor < 0) {
        return fail_to_store(reader, folder, errno);
    }
    unlink(path);
    spool->folder = folder;
    return STATUS_OK;
}

/* A folder in memory counts towards a container's limit. */
static Status check_room(const Reader *reader, const Spool *spool) {
    struct statfs disk;
    if (fstatfs(spool->descriptor, &disk) != 0 || disk.f_type != TMPFS_MAGIC) {
        return STATUS_OK;
    }
    return memory_require(SPARE_MEMORY, "Unpacking more of the file",
                          "Set TMPDIR to a folder on a disk.", &reader->task->error);
}

static Status follow_lines(const Reader *reader, Spool *spool) {
    const char *held = buffer_text(&spool->held);
    const size_t size = spool->held.length;
    const size_t lines = spool_lines(spool);
    size_t open_line = lines > spool->stored_lines ? 0 : size;
    while (open_line < size && !lines_is_end(held[size - open_line - 1])) {
        open_line++;
    }
    spool->open_line = open_line + (open_line == size ? spool->open_line : 0);
    spool->stored_lines = lines;
    spool->ends_in_return = held[size - 1] == '\r';

    if (spool->open_line > LIMIT_LINE_BYTES) {
        return reader_fail_limit(reader, LIMIT_LINE_BYTES >> 20, "MB in one line");
    }
    return lines > LIMIT_ROWS + SPARE_LINES ? reader_fail_limit(reader, LIMIT_ROWS, "rows")
                                            : STATUS_OK;
}

static Status store(const Reader *reader, Spool *spool) {
    const char *held = buffer_text(&spool->held);
    if (spool->folder == NULL) {
        spool->is_binary |=
            !signature_is_text((Bytes){held, size_min(spool->held.length, SIGNATURE_SIZE)});
        TRY(create_file(reader, spool));
    }
    if (!spool->is_binary) {
        TRY(follow_lines(reader, spool));
    }
    TRY(check_room(reader, spool));

    for (size_t done = 0; done < spool->held.length;) {
        const ssize_t count = write(spool->descriptor, held + done, spool->held.length - done);
        if (count < 0 && errno != EINTR) {
            return fail_to_store(reader, spool->folder, errno);
        }
        done += count > 0 ? (size_t)count : 0;
    }
    spool->stored += spool->held.length;
    buffer_truncate(&spool->held, 0);
    return STATUS_OK;
}

Status spool_append(const Reader *reader, Spool *spool, const char *bytes, size_t size) {
    if (spool_size(spool) + size > LIMIT_UNPACKED_BYTES) {
        return reader_fail_unpacked_size(reader);
    }
    buffer_append(&spool->held, bytes, size);
    TRY(buffer_check(&spool->held, &reader->task->error));
    return spool->held.length >= HELD_BYTES ? store(reader, spool) : STATUS_OK;
}

Status spool_finish(const Reader *reader, Spool *spool, Source *source) {
    if (spool->folder == NULL) {
        *source = (Source){.data = buffer_text(&spool->held), .size = spool->held.length};
        return STATUS_OK;
    }
    if (spool->held.length > 0) {
        TRY(store(reader, spool));
    }
    buffer_free(&spool->held);
    *source = (Source){.descriptor = spool->descriptor, .size = spool->stored};
    return STATUS_OK;
}
