/* The smallest clustering method: bands of equal width along the first column. */
#pragma once

#include "learn/method.h"

/* Keeps `count`. */
Clusterer bands_clusterer(const size_t *count);
