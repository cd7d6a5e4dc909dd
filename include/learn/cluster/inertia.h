/* The within-cluster sum of squares of any clustering. */
#pragma once

#include "learn/method.h"

/* The cells' weighted squared distances from their clusters' means, without the noise. Linear time.
 */
MUST_CHECK Status inertia_measure(const Sample *sample, const Clustering *clustering,
                                  double *inertia, Error *error);
