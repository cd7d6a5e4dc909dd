/* Which columns are missing together. */
#pragma once

#include "base/task.h"
#include "table/features/weights.h"

typedef struct GapPattern {
    size_t rows;     /* repeated ones by their frequency weight */
    ColumnList gaps; /* empty for the complete rows */
} GapPattern;

typedef struct GapPatterns {
    size_t count; /* of different patterns, that of the complete rows among them */
    size_t rows;
    size_t complete;
    size_t listed;
    GapPattern *commonest; /* from the most rows down */
} GapPatterns;

/* Lists up to `most` patterns among rows that count. Linear in the cells. */
MUST_CHECK Status gap_patterns_find(const ColumnList *columns, RowSet rows,
                                    const Weighting *weighting, size_t most, Arena *arena,
                                    GapPatterns *patterns, Task *task);
