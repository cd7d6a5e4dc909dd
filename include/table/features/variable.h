/* Choosing the columns that vary most. */
#pragma once

#include "table/features.h"

/* The `count` numeric columns with the largest variance, and all the nominal ones, in their own
 * order. Variances are weighted, and taken after a logarithm if the preparation has one, but never
 * of ranks, which all vary alike. Of columns that tie, the first are kept. Linear in the cells. */
MUST_CHECK Status variable_columns(const ColumnList *columns, RowSet rows,
                                   const Preparation *preparation, size_t count, Arena *arena,
                                   ColumnList *kept, Task *task);
