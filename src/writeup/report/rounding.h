/* The decimals of a report's tables, as a journal would set them. */
#pragma once

#include "session/grid.h"

/* The first `rows` lines, with one number of decimals down each column, and no zero before the
 * point of what cannot exceed 1. Leaves a lack of memory marked in the arena. */
const Grid *rounding_apply(const Grid *grid, size_t rows, Arena *arena);
