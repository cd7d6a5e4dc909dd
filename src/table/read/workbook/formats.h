/* Readers of the workbook formats. */
#pragma once

#include "../bytes/source.h"

MUST_CHECK Status ods_read(const Reader *reader, const Source *source);
MUST_CHECK Status xls_read(const Reader *reader, const Source *source);
MUST_CHECK Status xlsx_read(const Reader *reader, const Source *source);
