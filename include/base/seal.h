/* Knowing a file as our own unchanged output, in this run or a later one.
 *
 * A seal is a 128-bit hash of a file's name, without its folder, and of its bytes. It is recorded
 * twice: in an extended attribute, which moves with the file and needs no home folder; and in a
 * private list under the state folder, which serves plain copies of a folder, and file systems
 * without attributes. Either may be lost, and the file then counts as someone else's. */
#pragma once

#include "base/task.h"

typedef struct Seal {
    char digits[33]; /* hexadecimal; empty if the file could not be read */
} Seal;

typedef enum SealKind {
    SEAL_NONE,
    SEAL_OUTPUT,     /* a file that the user named */
    SEAL_ATTACHMENT, /* one that was written along with it, such as a report's figure */
} SealKind;

/* Of the file at `path`, were it called `name`. Fails only by a cancel or a lack of memory. */
MUST_CHECK Status seal_compute(const char *path, const char *name, Seal *seal, Task *task);

/* An empty seal equals none. */
bool seal_equal(const Seal *first, const Seal *second);

void seal_record(const char *path, const Seal *seal, SealKind kind);

/* What the file at `path`, whose seal this is, was recorded as. */
SealKind seal_find(const char *path, const Seal *seal);

/* Whether this very file, and no copy, was sealed once, even if it has been changed since. */
bool seal_is_on(const char *path);
