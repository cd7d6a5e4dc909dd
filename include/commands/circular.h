/* Whether a test of a column proves nothing, because the same values lie behind both of its sides.
 */
#pragma once

#include "commands/judged.h"

/* These give the reason, with mentions and to follow the column's name; or NULL. */

/* For a column that is set against features, whose sources and selves are in `lineage`. */
const char *circular_by_lineage(Call *call, const Column *column, const ColumnList *features,
                                const Lineage *lineage);

/* The same for a column that is set against groups. */
const char *circular_with_groups(Call *call, const Judged *judged, const Column *column);

/* That, or else whether the features give the column, as when a total came with the file. */
MUST_CHECK Status circular_check(Call *call, const Judged *judged, const Column *column,
                                 const char **reason);
