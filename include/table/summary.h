/* What one column holds among some rows. */
#pragma once

#include "base/task.h"
#include "table/table.h"

enum {
    SUMMARY_BINS = 12,
};

/* A figure that is undefined, as all but the counts are for text, is NaN. */
typedef struct Summary {
    size_t count; /* of values that are not missing */
    size_t missing;
    double min;
    double max;
    double mean;
    double sd;  /* with divisor n - 1 */
    bool whole; /* every value is a whole number */

    /* Equal bins from min to max; one for each value if they are whole and that takes no more. */
    size_t bin_count;
    size_t bins[SUMMARY_BINS];
} Summary;

/* The SD comes from deviations about the mean, scaled so that no square overflows. Linear in the
 * rows, about 3 ms a million, and allocates nothing. */
Summary summary_of(const Column *column, RowSet rows);

/* Only `count`, `missing`, `min` and `max`, in one quicker pass. */
Summary summary_extent(const Column *column, RowSet rows);

/* Whether the bins are the counts of min, min + 1 and so on. */
static inline bool summary_counts_each_value(const Summary *summary) {
    return summary->whole && summary->max - summary->min < SUMMARY_BINS;
}

/* Whether the values differ by more than rounding. Stops reading as soon as they do. */
bool summary_varies(const Column *column, RowSet rows);

/* Those of the columns that do. Check the arena before using them. */
ColumnList summary_varying(const ColumnList *columns, RowSet rows, Arena *arena);

/* summary_of for each column, on all threads. */
MUST_CHECK Status summary_each(const ColumnList *columns, RowSet rows, Arena *arena,
                               const Summary **summaries, Task *task);
