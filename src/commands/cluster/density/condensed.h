/* The condensed tree of HDBSCAN as a picture. */
#pragma once

#include "learn/cluster/hdbscan.h"
#include "plot/figure.h"

/* Each branch runs to the right as the density rises, and narrows as it loses rows. The chosen ones
 * have their clusters' colours. */
MUST_CHECK Status condensed_draw(const Hdbscan *fit, const PlotGroups *groups, Figure *figure,
                                 Error *error);
