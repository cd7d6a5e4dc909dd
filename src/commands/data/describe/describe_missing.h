/* What `describe` says of the patterns of missing values. */
#pragma once

#include "shell/call.h"

/* `summaries` go with the columns, and `rows` are those that count. */
MUST_CHECK Status describe_missing(Call *call, const ColumnList *columns, const Summary *summaries,
                                   RowSet rows);
