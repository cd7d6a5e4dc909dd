/* What stands in for a missing value: the mean, the median or the commonest category. */
#pragma once

#include "draft.h"

/* Sets the draft's `fills`, if it has any. Linear in the cells, or with weights n log n. */
MUST_CHECK Status fills_find(Draft *draft, Task *task);
