/* Improves the best starts by moving single rows, and by shaking the centroids and letting them
 * settle. */
#pragma once

#include "starts.h"

/* Iterated local search from the best starts: each round halves them and doubles their shakes. The
 * winner ends in the last place. */
MUST_CHECK Status refinement_refine_starts(Problem *problem, Task *task);
