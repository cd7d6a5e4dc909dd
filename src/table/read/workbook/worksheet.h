/* An Excel worksheet as comma-separated text, so that one reader finds its header and types. */
#pragma once

#include "../spool.h"
#include "merges.h"
#include "sheet_cell.h"
#include "xml.h"

/* What the cells of all a workbook's sheets refer to. */
typedef struct SharedParts {
    Texts strings;
    NumberStyle *styles;
    size_t style_count;
    bool counts_from_1904;
    bool awaits_calculation; /* its writer left the formulas for a spreadsheet to work out */
} SharedParts;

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

/* Adds the shared strings to `parts`, from `arena`. */
MUST_CHECK Status worksheet_read_strings(const Reader *reader, const XmlInput *input, Arena *arena,
                                         SharedParts *parts);

MUST_CHECK Status worksheet_convert(const Reader *reader, const XmlInput *input,
                                    const SharedParts *parts, Worksheet *sheet);
