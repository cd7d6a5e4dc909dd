/* What the careless command, its report and its plots share. */
#pragma once

#include "learn/judge/careless.h"
#include "shell/call.h"

typedef struct CarelessDetail {
    Careless careless;
    int32_t *groups; /* by careless_groups */
    size_t counts[CARELESS_KINDS];
} CarelessDetail;

extern const char *const careless_titles[]; /* of the indices */
extern const char *const careless_groups[]; /* from 1 */

/* `scale_names` is NULL unless the scales were given by name. */
MUST_CHECK Status careless_report(Call *call, const Features *items, const CarelessDetail *model,
                                  const char *const *scale_names);

extern const PlotKind careless_plots[];
