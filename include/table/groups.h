/* A column's distinct values as numbered groups. */
#pragma once

#include "base/task.h"
#include "table/table.h"

enum {
    GROUP_MISSING = -1,
};

/* Only values that occur make groups. Numbers go from the smallest up, and texts in the order of
 * their characters, with digits read as numbers (g2 before g10). */
typedef struct Groups {
    size_t count;
    const char *const *names; /* the text, the value's label, or else the number; in the arena */
    const double *values;     /* of a column of numbers; otherwise NULL */
    const size_t *sizes;
    const int32_t *members; /* for each of the rows given: 0 to count - 1, or GROUP_MISSING */
    size_t missing;
} Groups;

/* Here the rows may come in any order, such as a matrix's. Linear in the rows, plus sorting the
 * distinct texts. */
MUST_CHECK Status groups_build(const Column *column, RowSet rows, Arena *arena, Groups *groups,
                               Error *error);

/* The same groups, without their names. */
typedef struct Numbering {
    size_t count;
    int32_t *members;
    uint32_t *examples; /* for each group, the position in the table of one of its rows */
} Numbering;

MUST_CHECK Status groups_number(const Column *column, RowSet rows, Arena *arena,
                                Numbering *numbering, Error *error);

/* Each combination of values is a group, in order of the first column, then of the second. A row
 * that lacks any of them is in none. */
MUST_CHECK Status groups_number_by_several(const ColumnList *columns, RowSet rows, Arena *arena,
                                           Numbering *numbering, Task *task);
