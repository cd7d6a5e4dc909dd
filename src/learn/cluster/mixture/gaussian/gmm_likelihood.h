/* A Gaussian mixture's likelihood, whose cells are as mixture_write leaves them. */
#pragma once

#include "../information.h"

MUST_CHECK Status gmm_describe(const LatentFit *fit, Arena *arena, Likelihood *likelihood,
                               Task *task);
