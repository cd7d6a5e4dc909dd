/* A table of distances as the sample that analyses read. */
#pragma once

#include "table/features.h"

/* The columns that hold the distances to each row of a table that square_tidy made: its first
 * columns of numbers. Fails if too few are left. */
MUST_CHECK Status distances_columns(const Table *table, Arena *arena, ColumnList *columns,
                                    Error *error);

/* The distances among `rows`, which come in the order of their columns' names, so that the order of
 * a file changes no result. Fails if an edit has left the cells no distances. Linear in the cells.
 */
MUST_CHECK Status distances_build(const ColumnList *columns, RowSet rows, Arena *arena,
                                  Features *features, Task *task);
