/* What gmm and lpa share besides. */
#pragma once

#include "latent.h"
#include "learn/cluster/gmm.h"

/* clang-format off */
#define GAUSSIAN_OPTION_RIDGE                                                                      \
    {"reg_covar", OPTION_NUMBER, "Added to every variance, to keep it above zero", "0.000001",     \
     .most = 1000000, .folded = true}
/* clang-format on */

MUST_CHECK Status gaussian_clusterer(Call *call, const Space *space, GmmShape shape,
                                     Clusterer *clusterer);

/* `simpler` is the option that makes a collapse less likely. */
void gaussian_report_collapse(Call *call, const LatentFit *fit, const char *noun,
                              const char *simpler);

Status gaussian_draw_scatter(const PlotRequest *request, Figure *figure);
