/* The likelihood of latent classes, whose cells are the weights and the probabilities. */
#pragma once

#include "../information.h"

MUST_CHECK Status lca_describe(const LatentFit *fit, Arena *arena, Likelihood *likelihood,
                               Task *task);
