/* What sets some rows apart from the rest of those that are kept. */
#pragma once

#include "shell/call.h"

/* Both take a flag for each row of the table, and give a phrase, or NULL if nothing stands out. */

/* Values of other columns than the numeric features: "all have species Gentoo". */
MUST_CHECK Status portrait_shared(Call *call, const uint8_t *flags, const char **phrase);

/* The numeric features: "high on mass (+1.8 SD); low on depth (-1.1)". */
MUST_CHECK Status portrait_extremes(Call *call, const uint8_t *flags, const char **phrase);
