/* Names for the factors or components of a result that has loadings. */
#pragma once

#include "shell/call.h"

bool factor_names_suit(const Result *result);

/* Gives the call's text= to the factor with its number, or to the one that loadings= describes. */
MUST_CHECK Status factor_names_give(Call *call, const Result *result);

#define OPTION_LOADINGS                                                                            \
    {                                                                                              \
        .name = "loadings", .type = OPTION_TEXTS,                                                  \
        .help = "What marked the factor, as COLUMN:LOADING; save fills it in"                      \
    }
