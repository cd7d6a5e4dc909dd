/* Recognising a table that relates its columns to each other, and so has no observations as rows.
 */
#pragma once

#include "base/task.h"
#include "num/sample.h"
#include "table/table.h"

/* In the order of Holds, up to NULL. */
extern const char *const square_holds_names[];

/* Looks for a square block, symmetric or with one triangle left out, that fills the table but for a
 * few columns of names and a few margins, such as means and SDs. Takes constant time. */
Holds square_recognise(const Table *table);

/* True if the rows bear the names of the other columns, in their order. */
bool square_names_match(const Table *table);

/* Which half of a square table counts. */
typedef enum Triangle {
    TRIANGLE_LOWER,
    TRIANGLE_UPPER,
    TRIANGLE_MEAN,
    TRIANGLE_BOTH, /* they must agree, apart from rounding, wherever both are given */
} Triangle;

typedef struct Square {
    Table table;
    const Column *label; /* the rows' names, or NULL */
    bool has_covariances;
    bool was_completed; /* from one triangle */
    size_t sample_size; /* from a row called N; 0 without one */
    const char *notes;  /* sentences that say what was done, each after a space */
} Square;

/* Makes a table of distances or correlations whole, or fails with the cell that is wrong. Its
 * columns of type number are then the matrix: one for each row and in the rows' order, complete and
 * exactly symmetric. Distances are not negative and have a diagonal of 0. Correlations have one of
 * 1, and covariances a positive one; neither need be positive definite. Time is linear in the
 * cells, and a table that was whole already shares its values. */
MUST_CHECK Status square_tidy(const Table *table, Holds holds, Triangle triangle, Arena *arena,
                              Square *square, Task *task);
