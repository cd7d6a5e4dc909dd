#pragma once

#include "num/matrix.h"

/* The power of two that brings the largest of the values near 1 when they are divided by it, which
 * is exact and keeps their squares in range. Fails if one is not finite. */
MUST_CHECK Status unit_find(const double *values, size_t count, double *unit, Error *error);
