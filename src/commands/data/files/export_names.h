/* No header twice. */
#pragma once

#include "shell/call.h"

/* Where columns share a name, all but one get a number after it, as in size_2, and the report says
 * so. The first keeps it, except that a name which export made up gives way to any other.
 * `is_made_up` has a flag for each column, or is NULL. */
MUST_CHECK Status export_names_make_unique(Call *call, const bool *is_made_up, Arena *arena,
                                           ColumnList *columns);
