/* Random sets of rows. They come in rising order, so that they are read from memory in order. */
#pragma once

#include "base/arena.h"
#include "base/random.h"
#include "num/sample.h"

/* These allocate as arena_allocate does, and take time linear in `rows`. */

/* All of 0 to rows - 1: first a random `count` of them, then the others. */
uint32_t *draw_split(Arena *arena, Random *random, size_t rows, size_t count);

/* `count` of 0 to rows - 1, with replacement. */
uint32_t *draw_with_repeats(Arena *arena, Random *random, size_t rows, size_t count);

/* How many observations there are to draw from: the rows, or the sum of their frequencies. */
MUST_CHECK Status draw_count_observations(const Sample *sample, size_t *count, Error *error);

/* The sample of the `drawn` observations, which rise. NULL, for a lack of memory, gives none. */
Sample draw_observations(Arena *arena, const Sample *sample, const uint32_t *drawn, size_t count);

int32_t *draw_labels(Arena *arena, const int32_t *labels, const uint32_t *rows, size_t count);
