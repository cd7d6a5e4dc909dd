#pragma once

#include "../centres.h"

enum {
    BENDING_DIMENSIONS = 3,
};

/* How far the rows of two clusters wind about the line between their means: the share of the
 * variance of their offsets from it, or of those offsets' lengths, that their place along it
 * explains. About 0 for two round groups. The space has at most BENDING_DIMENSIONS columns. */
double bending_measure(const Matrix *space, const int32_t *labels, const Centres *centres,
                       size_t first, size_t second);
