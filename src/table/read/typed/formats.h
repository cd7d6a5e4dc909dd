/* Readers of the formats in which every value has a type, and the table no title or footer. */
#pragma once

#include "../bytes/source.h"

MUST_CHECK Status json_lines_read(const Reader *reader, const Source *source);
MUST_CHECK Status numpy_read(const Reader *reader, const Source *source);
MUST_CHECK Status parquet_read(const Reader *reader, const Source *source);
MUST_CHECK Status rds_read(const Reader *reader, const Source *source);
