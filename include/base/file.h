/* Reading whole files, and writing them whole or not at all. */
#pragma once

#include "base/arena.h"
#include "base/seal.h"
#include "base/task.h"

#include <stdio.h>
#include <sys/stat.h>

typedef struct Bytes {
    const char *data; /* followed by a zero byte */
    size_t size;
} Bytes;

/* Reads a file, a pipe or, for "-", standard input. A missing file's error names the nearest. */
MUST_CHECK Status file_read(const char *path, size_t limit, Arena *arena, Bytes *bytes,
                            Error *error);

/* Fails with the words for `cause`, an errno, as file_read does. */
MUST_CHECK Status file_fail_to_read(const char *path, int cause, Error *error);

/* What a job tells its outputs, through its task, and hears back from them. */
typedef struct OutputGuard {
    Arena *arena;
    const char *const *inputs; /* data yet to be read: one that would need a backup is refused */
    size_t input_count;
    const char **backups;
    size_t backup_count;
} OutputGuard;

/* A temporary file that takes its target's place only on output_commit. What was there is kept as
 * NAME~, unless it is empty, the same, or our own unchanged output (base/seal.h). Of several ranks,
 * all must commit, and only the first one's bytes are kept. */
typedef struct Output {
    FILE *stream;
    bool is_attachment; /* these two are for the caller to set */
    bool old_is_ours;   /* as the caller knows by other means than a seal */

    Arena arena;
    const char *path;
    const char *temporary_path;
    Seal seal;
    struct stat inspected; /* the old file, when its fate was decided */
    bool keeps_old;
    const char *backup; /* an earlier one that holds the old bytes already, or NULL */
} Output;

/* Declares `Output *name`, which is discarded if the scope ends before it is committed. */
#define OUTPUT(name)                                                                               \
    Output name##_storage __attribute__((cleanup(output_discard))) = {0};                          \
    Output *const name = &name##_storage

MUST_CHECK Status output_open(Output *output, const char *path, Error *error);

/* These also report any earlier write to the stream that failed. Finishing closes the stream, and
 * does all that can be done without touching the target. Committing finishes if need be, and then
 * pledges the task. */
MUST_CHECK Status output_finish(Output *output, Task *task);
MUST_CHECK Status output_commit(Output *output, Task *task);
void output_discard(Output *output);

MUST_CHECK Status file_write(const char *path, const char *data, size_t size, Task *task);

/* A failure shows when a file is written there. */
void file_make_folder(const char *path);

/* True if both names lead to one existing file, through whatever links. */
bool file_same(const char *first, const char *second);
