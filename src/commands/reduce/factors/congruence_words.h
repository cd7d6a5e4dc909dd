/* How Tucker's congruence is read. */
#pragma once

#include "session/report.h"

/* "equal", "similar" or "different". */
const char *congruence_words_reading(double congruence);

bool congruence_words_is_equal(double congruence);

/* ".971 to .993", or one value if both show alike. */
const char *congruence_words_range(double least, double most, Arena *arena);

extern const char congruence_words_marks[];

/* "Tucker's congruence coefficient", with the source that it cites. */
const char *congruence_words_cite(Report *report);
