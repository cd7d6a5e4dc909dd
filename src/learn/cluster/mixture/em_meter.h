/* The progress of many climbs, counted in rows passed over. Iterations on a sample then show the
 * pace of those on all the rows, long before the first climb has ended. */
#pragma once

#include "em.h"

typedef struct EmMeter {
    const Task *watched;
    size_t work;
    atomic_size_t done;
} EmMeter;

/* Begins a stage, with a string literal. Its `work` may include that of later ones. */
void em_meter_begin(EmMeter *meter, const char *stage, size_t work, Task *task);

/* em_climb on any thread, which counts as `due` iterations however many it takes. */
MUST_CHECK Status em_meter_climb(EmMeter *meter, size_t due, const EmModel *model, void *workspace,
                                 EmLimits limits, EmRun *run, Task *task);
