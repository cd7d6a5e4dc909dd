/* New tables from old: a row for each group, long to wide, and rows to columns. */
#pragma once

#include "table/groups.h"

/* All pass over missing cells. A group without any value has none of them but DISTINCT, which is 0.
 */
typedef enum Statistic {
    STATISTIC_SUM,
    STATISTIC_MEAN,
    STATISTIC_MEDIAN,
    STATISTIC_MIN,
    STATISTIC_MAX,
    STATISTIC_FIRST,
    STATISTIC_LAST,
    STATISTIC_DISTINCT,
    STATISTICS,
} Statistic;

/* As users type them, up to NULL. */
extern const char *const statistic_names[];

/* As in "the first value of x". */
extern const char *const statistic_words[STATISTICS];

typedef struct Aggregate {
    const Column *source;
    Statistic statistic;
    Column *column; /* what is made: a row for each group, named SOURCE_STATISTIC */
} Aggregate;

/* Computes the aggregates side by side on the task's threads, each in one pass over the rows. Sums
 * carry their rounding errors along (Knuth's TwoSum). Fails for text where numbers are needed;
 * dates have a MIN and a MAX. `weights` has one for each of the rows, or is NULL. */
MUST_CHECK Status reshape_aggregate(const Numbering *groups, RowSet rows, const double *weights,
                                    Aggregate *aggregates, size_t count, Arena *arena, Task *task);

/* The column `n`: how many of the rows each group has, by weight. NULL if memory ran out. */
Column *reshape_count(const Numbering *groups, RowSet rows, const double *weights, Arena *arena);

#define RESHAPE_NO_ROW UINT32_MAX

/* A new column of these rows of `source`, with its name, type and labels. RESHAPE_NO_ROW gives
 * `absent`, or among texts a missing cell. NULL if memory ran out. */
Column *reshape_take(const Column *source, const uint32_t *rows, size_t count, double absent,
                     Arena *arena);

/* One array of `sources->count` numbers for each of the rows, one after the other. The sources must
 * hold numbers. In tiles, on the task's threads. */
MUST_CHECK Status reshape_transpose(const ColumnList *sources, RowSet rows, Arena *arena,
                                    const double **numbers, Task *task);
