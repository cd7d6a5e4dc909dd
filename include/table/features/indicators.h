/* Text columns as numbers: a column of 0 and 1 for each value. */
#pragma once

#include "table/table.h"

enum {
    INDICATORS_MOST_VALUES = 200, /* in one text column */
};

/* Numeric columns stay as they are, and the others become "sex=female" and so on, for the values
 * that occur in `rows`. Time and memory are those of the columns made. */
MUST_CHECK Status indicators_expand(const ColumnList *columns, RowSet rows, Arena *arena,
                                    ColumnList *numeric, Error *error);

/* For one value of a text column. NULL if memory ran out. */
const Column *indicators_make(const Column *source, const char *value, Arena *arena);

/* Makes the indicator called `name` from another table's text column; NULL if it has no such column
 * or memory ran out. */
const Column *indicators_find(const Table *table, const char *name, Arena *arena);
