/* Telling users what will spoil an analysis, a warning for each trouble. Each ends with "run: " and
 * the commands that cure it. */
#pragma once

#include "session/state.h"

/* For the first analysis of the chosen `columns`, which `features` were built from. Says nothing
 * again until the columns, the rows or their preparation change. `subject` is the column of groups
 * that is being judged, or NULL. */
MUST_CHECK Status advice_on_features(State *state, const ColumnList *columns,
                                     const Features *features, const Column *subject,
                                     Report *report, Task *task);

/* Of codes among the kept rows that are labelled as refusals, "don't know" or the like. */
void advice_on_refusals(const State *state, const ColumnList *columns, Report *report);

/* A sentence, after a space, for each kind of numeric column that the default features leave out;
 * or "". Also reports their names as `left_out`. */
const char *advice_on_left_out(const State *state, const ColumnList *defaults, Report *report);
