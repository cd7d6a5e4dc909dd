/* Two dull things that clusters may turn out to be. */
#pragma once

#include "learn/judge/discreteness.h"
#include "learn/judge/procedure.h"

/* The adjusted Rand index with slices of the first component, as large as the clusters and in the
 * order of their means. */
MUST_CHECK Status likeness_to_slices(const Solution *solution, double *ari, Task *task);

/* Sets `column` to the first of a nominal or two-valued feature from which the clusters can be told
 * almost without error. It is left as it is if there is none. */
MUST_CHECK Status likeness_to_category(const Solution *solution, const Discreteness *discreteness,
                                       size_t *column, Task *task);
