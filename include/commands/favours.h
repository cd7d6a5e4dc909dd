/* Classes or a dimension, as the fit table and the verdict both tell it. */
#pragma once

#include "learn/judge/dimension.h"
#include "shell/call.h"

typedef struct Favouring {
    Dimensions dimensions;
    const char *obstacle; /* why the comparison could not be made, or NULL */
} Favouring;

/* As dimension_compare, but data that do not allow it are no error. */
MUST_CHECK Status favours_compare(Call *call, const LatentOptions *const *models, size_t count,
                                  const LatentFit *fit, const Sample *sample, uint64_t seed,
                                  Favouring *favouring);

/* The same for a result, if it is a sound fit of several latent classes. It may be NULL. */
MUST_CHECK Status favours_judge(Call *call, const Result *result, Favouring *favouring);

/* These also take a Favouring that was left as zeros, since no comparison was wanted. */

/* NULL if the model was not compared. */
const Contest *favours_contest(const Favouring *favouring, size_t model);

/* The key `favours` with its companions, the answer, and for export the grid `rivals`. */
void favours_report(Call *call, const Favouring *favouring, size_t model);
void favours_write_up(Call *call, const Favouring *favouring, size_t model);

/* "two factors", "one latent trait". */
const char *favours_rival_words(const Dimensions *dimensions, size_t rival, Arena *arena);
