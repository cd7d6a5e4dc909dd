/* The plots of mca, whose result keeps its Mca and its Loadings. */
#pragma once

#include "learn/reduce/mca.h"
#include "session/view.h"

extern const PlotKind mca_plots[];

/* Fills `order` with the columns, from the one that gives most to the inertia of these dimensions
 * down. */
MUST_CHECK Status mca_rank_columns(const Mca *mca, const size_t *dimensions, size_t count,
                                   uint32_t *order, Error *error);
