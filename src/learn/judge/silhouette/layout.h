/* Arranging the rows so that one pass over their pairs serves several clusterings. */
#pragma once

#include "learn/judge/silhouette.h"
#include "silhouette_kernel.h"

typedef struct SilhouetteLayout {
    SplitPoints targets; /* all rows, sorted by their labels */
    Runs runs;
    SplitPoints queries;  /* the rows to score */
    uint32_t *query_rows; /* their places in the matrix */
    size_t *first_slots;  /* by clustering: the slot of its noise, which its clusters follow */
    size_t slot_count;
} SilhouetteLayout;

MUST_CHECK Status silhouette_lay_out(const Matrix *matrix, const Clustering *clusterings,
                                     size_t count, const SilhouetteOptions *options, Arena *arena,
                                     SilhouetteLayout *layout, Task *task);
