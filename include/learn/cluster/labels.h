/* The numbering that every clustering shares. */
#pragma once

#include "learn/method.h"

/* Makes a Clustering of `labels`, which hold a method's own numbers, 1 to `highest`, or 0 for
 * noise. They are rewritten as 1 to k by falling size; of equal clusters the one with the earlier
 * first row comes first, and empty ones vanish. Unless NULL, `renumbered` has room for highest + 1
 * items and receives each old number's new one (0 if it was empty). The criterion is left NaN. */
MUST_CHECK Status labels_normalise(int32_t *labels, size_t rows, size_t highest,
                                   int32_t *renumbered, Arena *arena, Clustering *clustering,
                                   Error *error);

/* The same, by falling weight. The sizes still count rows. `weights` may be NULL. */
MUST_CHECK Status labels_normalise_weighted(int32_t *labels, const double *weights, size_t rows,
                                            size_t highest, int32_t *renumbered, Arena *arena,
                                            Clustering *clustering, Error *error);

/* The weight of each label's rows, from the noise on. Check the arena before use. */
double *labels_totals(const Clustering *clustering, const Sample *sample, Arena *arena);

/* The sizes, which under frequency weights are those of the expanded table. Check the arena. */
size_t *labels_count_observations(const Clustering *clustering, const Sample *sample, Arena *arena);
