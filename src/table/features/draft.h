/* Features while they are being built. */
#pragma once

#include "table/features.h"
#include "table/summary.h"

/* The columns and rows still in play, with each column's extent among those rows. */
typedef struct Draft {
    const Column **columns;
    Summary *extents;
    size_t count;
    RowSet rows;
    uint32_t *missing_counts; /* how many cells each of the rows lacks */
    Weighting weighting;
    MissingRule missing;
    double *fills;
} Draft;

/* An indicator has the id of its text column. */
static inline bool draft_continues_feature(const Draft *draft, size_t index) {
    const Column *column = draft->columns[index];
    return index > 0 && column->level != NULL && column->id == draft->columns[index - 1]->id;
}
