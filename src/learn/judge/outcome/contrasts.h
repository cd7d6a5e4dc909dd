/* The pairs of groups, as means and shares both list them. */
#pragma once

#include "learn/judge/outcome.h"

/* Fills what it can of a pair whose labels are set; false if the pair is not to be listed. */
typedef bool (*ContrastMeasure)(const void *context, Contrast *contrast);

/* Measures and adjusts every pair, or none if the groups are too many. */
MUST_CHECK Status contrasts_list(size_t groups, ContrastMeasure measure, const void *context,
                                 Arena *arena, Contrasts *contrasts, Error *error);
