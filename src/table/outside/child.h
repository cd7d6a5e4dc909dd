/* A child process for a library that a damaged file may crash, so that the user's work survives. */
#pragma once

#include "base/task.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct Child {
    pid_t id; /* 0 until it has started */
    int pipe;
} Child;

/* Declares `Child *name`, which is ended when the scope ends. */
#define CHILD(name)                                                                                \
    Child name##_storage __attribute__((cleanup(child_end))) = {0};                                \
    Child *const name = &name##_storage

typedef struct ChildWork {
    /* Runs in the child, with its own descriptor for `file`, and writes its answer to `stream`. */
    void (*body)(const void *context, int file, FILE *stream);
    const void *context;
    int file;
    size_t bytes; /* that it works through, which set how long it may take */
} ChildWork;

MUST_CHECK Status child_start(Child *child, const ChildWork *work, Error *error);

/* Fills `room` from the child's answer, and lowers `*size` if that has ended, as it does when the
 * child dies. The wait can be cancelled. */
MUST_CHECK Status child_read(const Child *child, void *room, size_t *size, Task *task);

void child_end(Child *child);

typedef struct ChildPath {
    char text[32];
} ChildPath;

/* A name for an open file, in which no library can see a pattern or an address. */
ChildPath child_path(int file);

/* A nameless file with these bytes, for the rest of a child's life; -1 if there can be none. */
int child_file_of(const char *bytes, size_t size);
