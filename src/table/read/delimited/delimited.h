/* Reading a table from UTF-8 delimited text. */
#pragma once

#include "../bytes/source.h"
#include "../workbook/merges.h"

/* `sheet` is NULL, or the shape of the worksheet from which the text was made. */
MUST_CHECK Status delimited_read(const Reader *reader, const Source *source,
                                 const SheetShape *sheet);
