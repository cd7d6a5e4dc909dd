/* The cells of a worksheet in .xlsx (ECMA-376, part 1, 18.3). */
#pragma once

#include "sheet.h"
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

/* Adds the shared strings to `parts`, from `arena`. */
MUST_CHECK Status worksheet_read_strings(const Reader *reader, const XmlInput *input, Arena *arena,
                                         SharedParts *parts);

MUST_CHECK Status worksheet_convert(const Reader *reader, const XmlInput *input,
                                    const SharedParts *parts, Worksheet *sheet);
