/* Moving a table's values into a matrix, in an order that depends on the values alone. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"
#include "table/table.h"

/* Numeric columns, with what stands for a missing value in each; without `fills` it stays
 * missing, and sorts last. */
typedef struct FilledColumns {
    ColumnList list;
    const double *fills;
} FilledColumns;

/* Writes `rows` to `order` in the lexicographic order of their values; equal rows keep theirs.
 * A radix sort that reads each later column only for the rows that are still tied. */
MUST_CHECK Status row_order_sort(const FilledColumns *columns, RowSet rows, uint32_t *order,
                                 Task *task);

/* Fills row i of the matrix from the table's row order[i]. */
MUST_CHECK Status row_order_gather(const FilledColumns *columns, const uint32_t *order,
                                   const Matrix *matrix, Task *task);
