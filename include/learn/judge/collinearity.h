/* Whether one column is all but a weighted sum of others, by its squared multiple correlation. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

enum {
    COLLINEARITY_MOST_PREDICTORS = 1000, /* the factoring cannot be interrupted */
};

/* True if the other columns account for 99% of the last one's variance, and there are rows enough
 * to tell. Costs rows * columns^2 + columns^3. */
MUST_CHECK Status collinearity_of_last(const Matrix *matrix, bool *determined, Task *task);
