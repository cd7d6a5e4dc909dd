/* What the stability command, its report and its plots share. */
#pragma once

#include "commands/judged.h"
#include "learn/judge/stability.h"

/* What a `stability` result keeps. */
typedef struct StabilityStudy {
    Judged judged;
    StabilityKind kind;
    Stability real;
    const char **run_names; /* the seed or the method of each run, if they have names */
    bool has_twin;
    Stability twin; /* the same study of one group-free twin, in fewer runs */
} StabilityStudy;

void stability_report(Call *call, const StabilityStudy *study, const Solution *solution,
                      const StabilityOptions *options);

extern const PlotKind stability_plots[];
