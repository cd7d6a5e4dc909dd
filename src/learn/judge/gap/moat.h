#pragma once

#include "count.h"

/* Whether two clusters come nearly as close in several places as they do anywhere. One band that
 * chance has cut in two does not, however it coils, since its cut ends face each other in one place
 * only. Takes time rows^2 * columns. */
MUST_CHECK Status gap_has_moat(const Matrix *space, const int32_t *labels, const GapPair *pair,
                               bool *has_moat, Task *task);
