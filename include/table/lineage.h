/* What a column was made from, as recorded when it was made. */
#pragma once

#include "table/table.h"

typedef struct ScaleItem {
    ColumnId variable;
    bool reversed;
} ScaleItem;

struct Lineage {
    size_t count;
    const ColumnId *ids;    /* rising: its sources, their sources, and so on */
    bool fitted;            /* a model lies on the way from some of them */
    const ScaleItem *items; /* if it is a score, which only adds these up; otherwise NULL */
    size_t item_count;
};

/* The lineage of something made from `sources`. It keeps none of them alive. A lack of memory is
 * left marked in the arena, and gives NULL. */
Lineage *lineage_of(Arena *arena, const ColumnList *sources);

/* NULL is the lineage of a column as it was read, which holds nothing. */
bool lineage_holds(const Lineage *lineage, ColumnId id);

/* Whether `column` has these values, or was made from them. */
bool lineage_rests_on(const Column *column, ColumnId id);

static inline bool lineage_is_fitted(const Column *column) {
    return column->lineage != NULL && column->lineage->fitted;
}
