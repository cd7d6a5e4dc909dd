/* Whether an outcome's values are amounts or only name categories. */
#pragma once

#include "shell/call.h"

/* By the call's kind=, or else by the column. The script then spells the choice out, so that other
 * data cannot change the test. */
bool outcome_kind_is_categories(Call *call, const Column *column);

/* Says how numbers were read, where the other reading is likely too. */
void outcome_kind_explain(Call *call, const Column *column, bool categories);
