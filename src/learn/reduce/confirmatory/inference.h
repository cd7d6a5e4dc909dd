/* What the curvature of a fitted likelihood tells: standard errors, and modification indices. */
#pragma once

#include "likelihood.h"

/* Fills the errors, the misfits and `is_identified` of a confirmation that has its estimates. */
MUST_CHECK Status inference_draw(const Likelihood *likelihood, const Structure *structure,
                                 double rows, Confirmation *confirmation, Task *task);
