/* Writing a table as CSV, TSV, Parquet, SPSS or Stata, whole or not at all. */
#pragma once

#include "base/task.h"
#include "table/table.h"

/* What a format could not hold as it was. */
typedef struct Adjustments {
    size_t renamed; /* columns whose real name is now their label */
    const char *first_old_name;
    const char *first_new_name;
    size_t shortened_labels;
    size_t dropped_value_labels;
} Adjustments;

/* Whether the format that the path's ending names holds labels for values. */
bool write_keeps_labels(const char *path);

/* Writes these rows of the columns, in the format that the path's ending names: .tsv, .sav, .zsav,
 * .dta, .parquet, and otherwise CSV; .gz packs CSV or TSV, and "-" is CSV on standard output.
 * Numbers read back exactly. In CSV and TSV, text that a spreadsheet would run is guarded as
 * table/formula.h says, and blocks of rows are formatted on all threads. */
MUST_CHECK Status write_table(const char *path, const ColumnList *columns, RowSet rows,
                              Arena *arena, Adjustments *adjustments, Task *task);
