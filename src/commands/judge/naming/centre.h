/* Recognising a cluster again, in a fit to other data.
 *
 * A cluster is written as the mean and SD of its rows on the few features that best tell it from
 * the others: days:358.2:31.5,orders:1.41:0.6. They are in the columns' own units, so no scaling,
 * reduction or distance matters, and the SD tells a ring from the ball within it. A cluster so
 * small that this would give its members away can be written as a checksum of its rows instead. */
#pragma once

#include "shell/call.h"

/* As typed for centre=, with a mention that withholds a small cluster's means from the public. */
MUST_CHECK Status centre_describe(Call *call, const Result *clustering, size_t label,
                                  const char **marked);

/* The cluster that the call's centre= describes, which was `saved` when that was written; 0 if none
 * is plainly the one. */
MUST_CHECK Status centre_match(Call *call, const Result *clustering, size_t saved, size_t *label);

#define OPTION_CENTRE                                                                              \
    {                                                                                              \
        .name = "centre", .type = OPTION_TEXTS,                                                    \
        .help = "Where the cluster lay, as COLUMN:MEAN:SD; save fills it in"                       \
    }
