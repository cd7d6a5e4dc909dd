/* The one loop over replicates: the values of a sweep, bootstraps, twins, comparison data. */
#pragma once

#include "base/arena.h"
#include "base/task.h"

typedef struct Replicates {
    const char *stage; /* a string literal for the progress bar */
    size_t count;
    uint64_t seed;
    void *context;

    /* Computes one replicate into `record`: `record_size` zeroed bytes, without pointers, since
     * they may travel between processes. It changes nothing else; `scratch` is its own. */
    Status (*run)(const void *context, size_t index, uint64_t seed, Arena *scratch, void *record,
                  Task *task);
    size_t record_size;

    /* Takes the records one at a time, in order. */
    void (*collect)(void *context, size_t index, const void *record);

    /* A few long replicates of unlike cost finish sooner one at a time, each on all the threads. */
    bool are_large;
} Replicates;

/* Each replicate's seed derives from `seed` and its index. Memory does not grow with the count. */
MUST_CHECK Status replicates_run(const Replicates *replicates, Task *task);
