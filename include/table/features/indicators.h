/* Categories as numbers: a column of 0 and 1 for each value. */
#pragma once

#include "table/features.h"

enum {
    INDICATORS_MOST_VALUES = 200, /* in one text column */
};

/* Numeric columns stay as they are, and the others become "sex=female" and so on, for the values
 * that occur in `rows`. Time and memory are those of the columns made. */
MUST_CHECK Status indicators_expand(const ColumnList *columns, RowSet rows, Arena *arena,
                                    ColumnList *numeric, Error *error);

/* The same for every column that the preparation takes as nominal, whether text or numbers. */
MUST_CHECK Status indicators_expand_nominal(const ColumnList *columns,
                                            const Preparation *preparation, RowSet rows,
                                            Arena *arena, ColumnList *numeric, Error *error);

/* The number that an indicator's `level` stands for in a numeric column: by its label, or as
 * written. NaN if it is neither. */
double indicators_number(const Column *source, const char *level);

/* For one value of a column. NULL if memory ran out. */
const Column *indicators_make(const Column *source, const char *value, Arena *arena);

/* Makes the indicator called `name` from another table's column; NULL if it has no such column
 * or memory ran out. */
const Column *indicators_find(const Table *table, const char *name, Arena *arena);
