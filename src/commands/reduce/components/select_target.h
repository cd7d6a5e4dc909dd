/* The part of select that serves target=. */
#pragma once

#include "learn/reduce/subset.h"
#include "shell/call.h"

typedef struct Target {
    const Column *column;
    bool has_categories;
    const Predictors *predictors; /* in the call's arena */
} Target;

MUST_CHECK Status select_for_target(Call *call, Space *space, Target *target);

/* `names` are the chosen features, as mentions. The result must have begun. */
void select_report_target(Call *call, const Space *space, const Target *target,
                          const char *const *names);
