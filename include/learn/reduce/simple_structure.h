/* Reading loadings as scales, in which each feature belongs to one factor. With `has_general`, the
 * first factor is common to all the features, and so is the home of none. */
#pragma once

#include "base/error.h"
#include "num/matrix.h"

/* By convention, a smaller loading is not interpreted. */
#define SIMPLE_STRUCTURE_SALIENT 0.3

/* The factor on which the feature loads most in size. */
size_t simple_structure_home(const Matrix *loadings, size_t feature, bool has_general);

/* Whether it has a salient loading on this factor, although its home is another. */
bool simple_structure_crosses(const Matrix *loadings, size_t feature, size_t factor,
                              bool has_general);

/* Fills `order` with the features by their homes, and within each from the strongest down. */
MUST_CHECK Status simple_structure_order(const Matrix *loadings, bool has_general, uint32_t *order,
                                         Error *error);
