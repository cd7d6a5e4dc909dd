/* The categories of a twin's rows. */
#pragma once

#include "base/task.h"
#include "num/sample.h"

/* Gives each row of `twin` one category of each nominal feature, as often as `real` has it. The
 * real rows take turns to hand theirs to the free row that ranks highest on its indicator, so that
 * it keeps its correlations with the other features. `ranks` are the twin's, column by column.
 * Missing cells stay as they are. Linear in the cells. */
MUST_CHECK Status twin_deal_categories(const Sample *real, const int32_t *ranks, const Matrix *twin,
                                       Task *task);
