/* The rows most like a given one. */
#pragma once

#include "session/result.h"

/* The row that was asked about, and then its matches, as rows of the space. */
typedef struct Matches {
    size_t count;
    uint32_t *rows;
    double *distances;
} Matches;

/* Where a row of the table stands in the space; the space's number of rows if it is not there. */
size_t matches_place(const Space *space, size_t position);

/* Ties go to the earlier row of the table. Linear in the cells. */
MUST_CHECK Status matches_find(const Space *space, Metric metric, size_t row, size_t most,
                               Arena *arena, Matches *matches, Task *task);
