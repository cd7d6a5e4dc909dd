/* From the words of a sweep to one call of its method for each value. */
#pragma once

#include "learn/judge/sweep.h"
#include "model.h"
#include "shell/call.h"

typedef struct SweepPlan {
    const Command *method;
    const Option *option;          /* the one with the range */
    NumberList values;             /* over again for each variant */
    const SweepVariant **variants; /* by value; NULL if every option has one choice */
    const char *varied;
    Space space;
    SweepFit *fits; /* by value; valid while the call runs */
} SweepPlan;

/* Leaves out, with a warning, any k above the number of distinct rows. The method's defaults are
 * added to the call's words, so that the script spells them out. */
MUST_CHECK Status sweep_plan(Call *call, SweepPlan *plan);

/* The whole sweep of a method that has its own. */
MUST_CHECK Status sweep_hand_over(Call *call, const Command *method);
