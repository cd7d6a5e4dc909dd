/* Showing rows of the data, with their text in full. */
#pragma once

#include "shell/call.h"

/* Adds a table of these rows, or a paragraph for each if a table would cut a text short. `title`
 * may be NULL. Neither is for a written report. */
void rows_show(Call *call, const char *title, const ColumnList *columns, RowSet rows);

/* A cell for reading: clusters go by their names, and other numbers by their labels. */
const char *rows_cell(Call *call, const Column *column, size_t row);
