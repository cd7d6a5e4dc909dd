/* Classes or a dimension, as the fit table and the verdict both tell it. */
#pragma once

#include "learn/judge/dimension.h"
#include "shell/call.h"

typedef struct ClassComparison {
    Dimensions dimensions;
    const char *obstacle; /* why the comparison could not be made, or NULL */
} ClassComparison;

/* As dimension_compare, but data that do not allow it are no error. */
MUST_CHECK Status class_comparison_make(Call *call, const LatentOptions *const *models,
                                        size_t count, const LatentFit *fit, const Sample *sample,
                                        uint64_t seed, ClassComparison *comparison);

/* The same for a result, if it is a sound fit of several latent classes. It may be NULL. */
MUST_CHECK Status class_comparison_judge(Call *call, const Result *result,
                                         ClassComparison *comparison);

/* These also take a comparison that was left as zeros, since no comparison was wanted. */

/* NULL if the model was not compared. */
const Contest *class_comparison_contest(const ClassComparison *comparison, size_t model);

/* The key `favours` with its companions, the answer, and for export the grid `rivals`. */
void class_comparison_report(Call *call, const ClassComparison *comparison, size_t model);
void class_comparison_write_up(Call *call, const ClassComparison *comparison, size_t model);

/* "two factors", "one latent trait". */
const char *class_comparison_rival_words(const Dimensions *dimensions, size_t rival, Arena *arena);
