/* Reading an Excel workbook (.xlsx): a zip archive of XML parts. */
#pragma once

#include "../source.h"

/* Reads the sheet that the options name, or else the first visible one that holds a table. */
MUST_CHECK Status workbook_read(const Reader *reader, const Source *source);
