/* Which columns are missing together. */
#pragma once

#include "base/task.h"
#include "table/features/weights.h"

typedef struct MissingPattern {
    size_t rows;        /* repeated ones by their frequency weight */
    ColumnList missing; /* empty for the complete rows */
} MissingPattern;

typedef struct MissingPatterns {
    size_t count; /* of different patterns, that of the complete rows among them */
    size_t rows;
    size_t complete;
    size_t listed;
    MissingPattern *commonest; /* from the most rows down */
} MissingPatterns;

/* Lists up to `most` patterns among rows that count. Linear in the cells. */
MUST_CHECK Status missing_patterns_find(const ColumnList *columns, RowSet rows,
                                        const Weighting *weighting, size_t most, Arena *arena,
                                        MissingPatterns *patterns, Task *task);
