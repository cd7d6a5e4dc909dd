/* Whether new rows look like those that a model was fitted to, one column at a time.
 *
 * The measure is the two-sample Kolmogorov-Smirnov distance, taken only at the old rows' deciles so
 * that a saved model need not hold its rows. */
#pragma once

#include "base/task.h"
#include "table/table.h"

enum {
    DRIFT_MOST_ROWS = 20000,
    DRIFT_CUTS = 9,
    DRIFT_MEDIAN = DRIFT_CUTS / 2,
};

/* How a column was distributed. */
typedef struct Baseline {
    size_t count; /* of the values behind it */
    double cuts[DRIFT_CUTS];
    double below[DRIFT_CUTS]; /* the shares of them under each cut */
    double up_to[DRIFT_CUTS]; /* and not over it */
    double low;               /* these lie half their range beyond the extremes */
    double high;
} Baseline;

typedef struct Drift {
    double distance; /* the greatest difference in the share on one side of a cut */
    double beyond;   /* the share outside `low` to `high` */
    double median;
    bool is_marked; /* too large for chance, and large enough to matter */
} Drift;

/* Both pass over missing cells, and read at most DRIFT_MOST_ROWS evenly spaced rows. */
MUST_CHECK Status drift_baselines(const ColumnList *columns, RowSet rows, Arena *arena,
                                  const Baseline **baselines, Task *task);
MUST_CHECK Status drift_measure(const ColumnList *columns, RowSet rows, const Baseline *baselines,
                                Arena *arena, const Drift **drifts, Task *task);
