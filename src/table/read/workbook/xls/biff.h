/* What FreeXL leaves out of a workbook's records ([MS-XLS]): the results of formulas, truth values
 * and errors, merged cells, and what is hidden. Its guess at dates takes 0 "ms" for a time, so the
 * styles are read here too. */
#pragma once

#include "../sheet_cell.h"
#include "../workbook.h"
#include "compound.h"

enum {
    BIFF_ROWS = 1 << 16,
    BIFF_COLUMNS = 1 << 8,
};

/* Start with the stream. */
typedef struct Biff {
    Stream stream;
    bool is_unicode; /* from Excel 97; otherwise from 5 or 95 */
    bool counts_from_1904;
    NumberStyle *styles;
    size_t style_count;
    size_t *starts; /* of the sheets, in the stream */
    size_t start_count;
} Biff;

typedef struct BiffCell {
    uint16_t row; /* these two count from 0 */
    uint16_t column;
    bool is_row_hidden;
    NumberStyle style;
    const char *field; /* NULL where FreeXL has the value */
} BiffCell;

typedef struct BiffCells {
    size_t count;
    BiffCell *items; /* by row and column */
} BiffCells;

/* Adds the sheets to the workbook, without their names. Then changes the stream for FreeXL, so that
 * every number and text is plain, and no chart's copy of its data passes for cells. */
MUST_CHECK Status biff_survey(Biff *biff, Workbook *book);

/* The filled cells of a sheet, in its arena. Also notes its merges and hidden columns. */
MUST_CHECK Status biff_cells(const Reader *reader, const Biff *biff, size_t index, Worksheet *sheet,
                             BiffCells *cells);
