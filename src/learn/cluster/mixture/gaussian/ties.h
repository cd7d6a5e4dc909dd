/* Covariance matrices that the components share, in whole or in part. */
#pragma once

#include "mixture.h"

/* `matrices` has a row for each component. Every cell that `shape` ties takes their mean, by the
 * components' weights. */
void ties_pool(const Mixture *mixture, GmmShape shape, const Matrix *matrices);

/* Where only the variances or only the covariances are tied, the maximum has no closed form. This
 * takes one step of Fisher scoring (Anderson, 1973) from `earlier`, or pools the whole matrices if
 * those are singular. The mixture comes with each component's own covariances, and
 * leaves with tied ones no less likely than `earlier`. Costs some 30 components * columns^3. */
MUST_CHECK Status ties_improve(const Mixture *mixture, const Matrix *earlier, Task *task);
