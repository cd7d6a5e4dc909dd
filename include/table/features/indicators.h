/* Categories as numbers: a column of 0 and 1 for each value. */
#pragma once

#include "table/features.h"

enum {
    INDICATORS_MOST_VALUES = 200, /* in one text column */
};

/* Each column that the preparation takes as nominal becomes "sex=female" and so on, for the values
 * that occur in `rows`; the others stay. Time and memory are those of the columns made. */
MUST_CHECK Status indicators_expand(const ColumnList *columns, const Preparation *preparation,
                                    RowSet rows, Arena *arena, ColumnList *numeric, Error *error);

/* The number that an indicator's `level` stands for in a numeric column: by its label, or as
 * written. NaN if it is neither. */
double indicators_number(const Column *source, const char *level);

/* For one value of a column. NULL if memory ran out. */
const Column *indicators_make(const Column *source, const char *value, Arena *arena);
