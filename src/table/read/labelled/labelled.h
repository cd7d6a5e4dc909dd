/* Reading SPSS and Stata files, with their variable labels, value labels and missing codes. */
#pragma once

#include "../bytes/source.h"

/* The reading's format must be set. */
MUST_CHECK Status labelled_read(const Reader *reader, const Source *source);
