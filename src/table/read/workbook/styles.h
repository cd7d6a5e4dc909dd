/* Which of a workbook's cell styles show a number as a date, a time or a percentage. */
#pragma once

#include "worksheet.h"

/* Adds the styles to `parts`, from `arena`. */
MUST_CHECK Status styles_read(const Reader *reader, const XmlInput *input, Arena *arena,
                              SharedParts *parts);
