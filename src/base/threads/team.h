/* The helper threads behind base/parallel.h.
 *
 * An OpenMP team would end each loop by waiting for every thread, spinning, and on a shared server
 * some thread is usually not running. Here the caller waits only for helpers that have joined in,
 * and whoever has to wait for long sleeps. */
#pragma once

#include <stddef.h>

typedef void (*TeamWork)(void *context, size_t worker);

/* Runs `work` on the calling thread as worker 0, and on whichever helpers turn up before that ends,
 * as workers 1 to workers - 1. So each call must be ready to do all the work. Helpers that cannot
 * be started are done without; the others last as long as the calling thread. */
void team_run(size_t workers, TeamWork work, void *context);
