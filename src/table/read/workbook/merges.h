/* A worksheet's merged cells, of which only the first holds the value. */
#pragma once

#include "../draft.h"

/* Rows and columns count from 1, and the last ones are included. */
typedef struct CellRange {
    uint32_t top;
    uint32_t left;
    uint32_t bottom;
    uint32_t right;
} CellRange;

/* What the text that is made from a worksheet cannot say. */
typedef struct SheetShape {
    size_t width;
    CellRange *merges;
    size_t merge_count;
} SheetShape;

/* True if a range starts at this cell and reaches down to a later row. `shape` may be NULL. */
bool merges_reach(const SheetShape *shape, size_t row, size_t column, size_t later_row);

/* Gives the blank cells of each range the value of its first. This works on the table's body, so a
 * title or a heading is never repeated, nor is a record that takes up two rows. `shape` may be
 * NULL. */
MUST_CHECK Status merges_fill(const Reader *reader, const SheetShape *shape, Drafts *drafts);
