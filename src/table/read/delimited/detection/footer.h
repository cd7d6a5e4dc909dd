/* Rows below a table that are no data. */
#pragma once

#include "../../draft.h"

/* Leaves out as many rows as the option says, or else notes and a row of totals.
 * `is_short` tells which rows lack delimiters, and is NULL for a worksheet. */
void footer_remove(const Reader *reader, Drafts *drafts, const bool *is_short);
