/* Text columns as numbers: a column of 0 and 1 for each value. */
#pragma once

#include "table/table.h"

enum {
    INDICATORS_MOST_VALUES = 200, /* in one text column */
};

typedef struct Indicators {
    ColumnList columns;    /* numeric ones as they were, and the others as "sex=female" and so on */
    const size_t *sources; /* for each of those, the position of the column that it came from */
} Indicators;

/* Takes the values that occur in `rows`. Time and memory are those of the columns made. */
MUST_CHECK Status indicators_expand(const ColumnList *columns, RowSet rows, Arena *arena,
                                    Indicators *indicators, Error *error);

/* For one value of a text column. NULL if memory ran out. */
const Column *indicators_make(const Column *source, const char *value, Arena *arena);

/* Makes the indicator called `name` from another table's text column; NULL if it has no such column
 * or memory ran out. */
const Column *indicators_find(const Table *table, const char *name, Arena *arena);
