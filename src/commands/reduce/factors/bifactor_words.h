/* Whether subscales add anything to one general score, for factor and confirm. */
#pragma once

#include "shell/call.h"

/* The first column of the `loadings` is the general factor. `names` are the factors' mentions. */
MUST_CHECK Status bifactor_words_report(Call *call, const Matrix *loadings,
                                        const char *const *names);
