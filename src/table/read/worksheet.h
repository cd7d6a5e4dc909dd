/* An Excel worksheet as comma-separated text, so that one reader finds its header and types. */
#pragma once

#include "spool.h"
#include "xml.h"

/* What the cells of all a workbook's sheets refer to. */
typedef struct SharedParts {
    Texts strings;
    bool *is_date_style;
    size_t style_count;
    bool counts_from_1904;
} SharedParts;

typedef struct Worksheet {
    Spool *text; /* one line for each row of the sheet */
    size_t width;
    size_t filled_rows;
    size_t uncomputed; /* formulas that were saved without a value */
} Worksheet;

/* Adds the shared strings to `parts`, from `arena`. */
MUST_CHECK Status worksheet_read_strings(const Reader *reader, const XmlInput *input, Arena *arena,
                                         SharedParts *parts);

MUST_CHECK Status worksheet_convert(const Reader *reader, const XmlInput *input,
                                    const SharedParts *parts, Worksheet *sheet);
