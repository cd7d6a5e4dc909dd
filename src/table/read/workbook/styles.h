/* Which of a workbook's cell styles show a number as a date, a time or a percentage. */
#pragma once

#include "worksheet.h"

/* Adds the styles to `parts`, from `arena`. */
MUST_CHECK Status styles_read(const Reader *reader, const XmlInput *input, Arena *arena,
                              SharedParts *parts);

/* The style of each format, by its 16-bit id, before a workbook adds its own. NULL if memory ran
 * out. */
NumberStyle *styles_built_in(Arena *arena);

/* Of a format's code, such as dd/mm/yyyy. */
NumberStyle styles_of_code(const char *code);
