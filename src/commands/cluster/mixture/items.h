/* What lca says of its items: their probabilities, and how far pairs of them depart from the model.
 */
#pragma once

#include "latent.h"

/* Each fills its part of `profiles`. */
MUST_CHECK Status items_report_misfit(Call *call, const Space *space, const LatentFit *fit,
                                      LatentProfiles *profiles);
MUST_CHECK Status items_report_probabilities(Call *call, const Space *space, const LatentFit *fit,
                                             const LatentErrors *errors, LatentProfiles *profiles);
