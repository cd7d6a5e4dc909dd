/* The models of a sweep whose options have several choices, as in variances=equal,varying. */
#pragma once

#include "model.h"
#include "shell/call.h"

typedef struct Variants {
    size_t count;
    Words *words; /* for the method, with one choice for each option */
    SweepVariant *items;
    const char *varied;
} Variants;

/* Every combination, so just one for words without a list. Fails if fitting each at so many
 * `values` is more than a sweep takes. */
MUST_CHECK Status variants_list(Call *call, const Command *method, const Words *words,
                                size_t values, Variants *variants);

bool variants_are_several(const Command *method, const Words *words);
