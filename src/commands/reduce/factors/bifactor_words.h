/* Whether subscales add anything to one general score, for factor and confirm. */
#pragma once

#include "shell/call.h"

/* The first column of the `loadings` is the general factor. The `keys` are a Structure's, and the
 * `names` the factors' mentions. */
MUST_CHECK Status bifactor_words_report(Call *call, const Matrix *loadings, const Matrix *keys,
                                        const char *const *names);
