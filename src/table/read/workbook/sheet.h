/* A sheet of any workbook as comma-separated text, so that one reader finds its header and types.
 */
#pragma once

#include "../bytes/spool.h"
#include "merges.h"

/* LibreOffice's limits, of which the first is sixteen times Excel's. */
enum {
    SHEET_ROWS = 1 << 24,
    SHEET_COLUMNS = 1 << 14,
};

typedef struct SheetColumn {
    bool is_hidden;
    bool is_filled;
    uint32_t array_end; /* the last row that a formula further up fills */

    /* Writers that cannot calculate save 0 for each formula. Any other value shows that this
     * column's were calculated, zeros included. */
    bool has_results;
    bool has_dropped_zeros;
} SheetColumn;

/* Start with `text` and `arena` alone. */
typedef struct Worksheet {
    Spool *text; /* one line for each row of the sheet */
    Arena *arena;
    SheetColumn *columns; /* from 1 */
    SheetShape shape;
    size_t filled_rows;
    size_t hidden_rows; /* among those */
    size_t percentages;
    size_t uncomputed;  /* formulas that were saved without a value */
    size_t unconfirmed; /* formulas that have one, but await calculation */
    bool needs_repeat;  /* zeros were dropped that proved real; converting again keeps them */
} Worksheet;

/* Start with the first three members, and sheet_begin. */
typedef struct SheetWriter {
    const Reader *reader;
    Worksheet *sheet;
    Buffer *line;
    size_t row; /* of the last cell, from 1; so is `column` */
    size_t column;
} SheetWriter;

MUST_CHECK Status sheet_begin(SheetWriter *writer);

/* Moves on to a filled cell, whose field (sheet_cell.h) the caller then appends to the line. */
MUST_CHECK Status sheet_start_cell(SheetWriter *writer, size_t row, size_t column,
                                   bool is_row_hidden);

/* Has the last cell's row come again. */
MUST_CHECK Status sheet_repeat_row(SheetWriter *writer, size_t times, bool is_row_hidden);

MUST_CHECK Status sheet_end(const SheetWriter *writer);
