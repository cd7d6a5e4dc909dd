/* Even-odd consistency: whether a row scores alike on the two halves of each scale. */
#pragma once

#include "habits.h"
#include "normal.h"

/* Scales are communities of the items' partial correlations. An item is reversed if it runs against
 * most of its scale. */
MUST_CHECK Status consistency_complete_key(const Normal *normal, Arena *arena, CarelessKey *key,
                                           Task *task);

/* Fills that column of the `indices`. */
MUST_CHECK Status consistency_measure(const Matrix *answers, const CarelessKey *key,
                                      const Ranges *ranges, const Matrix *indices, Task *task);
