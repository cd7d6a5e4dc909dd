/* FasterPAM's search: each row in turn replaces the medoid that it best replaces, if that helps. */
#pragma once

#include "base/task.h"
#include "num/metric.h"

typedef struct PamSample {
    Matrix prepared;
    Metric metric;
    const bool *eligible; /* to be a medoid */
    Matrix table;         /* empty, or a row for each panel: its distances from all the rows */
} PamSample;

/* Whether several searches of all these rows gain by looking their distances up. */
bool pam_table_pays(const Matrix *prepared);
MUST_CHECK Status pam_tabulate(PamSample *sample, Arena *arena, Task *task);

/* `medoids` holds `count` rows of the sample, all apart, and receives better ones. The rows are
 * tried in their order from `first`, so shuffle them: in sorted order a medoid creeps by many
 * swaps. */
MUST_CHECK Status pam_improve(const PamSample *sample, size_t first, size_t max_passes,
                              uint32_t *medoids, size_t count, bool *converged, Task *task);
