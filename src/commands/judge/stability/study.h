#pragma once

#include "commands/judged.h"
#include "learn/judge/stability.h"

/* The model of a `stability` result. */
typedef struct StabilityStudy {
    Judged judged;
    StabilityKind kind;
    Stability real;
    const char **run_names; /* the seed or the method of each run, if they have names */
    bool has_twin;
    Stability twin; /* the same study of one group-free twin, in fewer runs */
} StabilityStudy;

extern const PlotKind stability_plots[];
