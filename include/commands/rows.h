/* Showing rows of the data, with their text in full. */
#pragma once

#include "shell/call.h"

/* Adds a table of these rows, or a paragraph for each if a table would cut a text short. `title`
 * may be NULL. Neither is for a written report. */
void rows_show(Call *call, const char *title, const ColumnList *columns, RowSet rows);
