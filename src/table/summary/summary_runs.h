/* Feeding a column to the kernels of summary_kernel.h. */
#pragma once

#include "base/macros.h"
#include "summary_kernel.h"

enum {
    RUN_LENGTH = 1024,
};

/* Walks a column's values among some rows, a padded run at a time. */
typedef struct Runs {
    const double *numbers;
    RowSet rows;
    size_t next;
    const double *values;
    size_t count;
    double gathered[RUN_LENGTH];
} Runs;

static inline void runs_start(Runs *runs, const Column *column, RowSet rows) {
    runs->numbers = column->numbers;
    runs->rows = rows;
    runs->next = 0;
}

static inline bool runs_next(Runs *runs) {
    size_t count = size_min(RUN_LENGTH, runs->rows.count - runs->next);
    if (count == 0) {
        return false;
    }
    const uint32_t *rows = runs->rows.rows + runs->next;
    runs->next += count;

    if (count == RUN_LENGTH && rows[count - 1] - rows[0] == count - 1) {
        runs->values = runs->numbers + rows[0];
    } else {
        for (size_t index = 0; index < count; index++) {
            runs->gathered[index] = runs->numbers[rows[index]];
        }
        while (count % KERNEL_MOST_LANES != 0) {
            runs->gathered[count++] = (double)NAN;
        }
        runs->values = runs->gathered;
    }
    runs->count = count;
    return true;
}
