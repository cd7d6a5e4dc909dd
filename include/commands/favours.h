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

/* The key `favours` and its companions, the answer and its prose, for one of the models. */
void favours_report(Call *call, const Favouring *favouring, size_t model, size_t classes);

/* All of that for a result of a latent class model. For any other, or NULL, only an empty key. */
MUST_CHECK Status favours_judge(Call *call, const Result *result, Favouring *favouring);
void favours_explain(Call *call, const Result *result, const Favouring *favouring);

/* "two factors", "one latent trait". */
const char *favours_rival_words(const Dimensions *dimensions, size_t rival, Arena *arena);

/* Adds the grid `rivals`, for export. */
void favours_tabulate_rivals(Call *call, const Dimensions *dimensions);
