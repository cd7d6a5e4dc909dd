/* The result, report and plots of `outliers`, whichever method made the scores. */
#pragma once

#include "learn/cluster/outliers.h"
#include "shell/call.h"

typedef struct OutlierDetail {
    Outliers outliers;
    const char *score_name; /* "local outlier factor" */
    const char *method;     /* the same for the write-up, with its source and options */
    const char *baseline;   /* what a value is high or low against */
    const char *rule;       /* a few words on the threshold */
    const char *excess;     /* a sentence on why too many rows may have been flagged */

    /* Filled by outliers_keep. */
    size_t flagged;
    int32_t *groups; /* 1 for an ordinary row and 2 for a flagged one */
} OutlierDetail;

/* `model` must live in the call's arena. */
MUST_CHECK Status outliers_keep(Call *call, const Space *space, OutlierDetail *model);
