/* What the commands that refit a clustering share. */
#pragma once

#include "commands/judged.h"
#include "learn/judge/procedure.h"

#define ANDRIDGE_2010                                                                              \
    "Andridge, R. R., & Little, R. J. A. (2010). A review of hot deck imputation for survey "      \
    "non-response. *International Statistical Review, 78*(1), 40-64."
#define HENNIG_2007                                                                                \
    "Hennig, C. (2007). Cluster-wise assessment of cluster stability. *Computational Statistics "  \
    "& Data Analysis, 52*(1), 258-271."
#define RUSCIO_2023                                                                                \
    "Ruscio, J., & Wang, S. (2023). *RTaxometrics: Taxometric analysis* (Version 3.2.1) [R "       \
    "package]. https://doi.org/10.32614/CRAN.package.RTaxometrics"

/* The UMAP or t-SNE whose coordinates a space holds, also through `use umap.1 umap.2` or a
 * reduction of those; or NULL. */
const Result *solution_map_behind(const State *state, const Space *space);

/* The space from which reductions that can be run again led to this one, through on= or a `use` of
 * their columns; or the space itself. */
const Space *solution_origin(const State *state, const Space *space);

/* Gives `solution` the features behind a space, and the reductions that led from them to it. */
MUST_CHECK Status solution_trace(Call *call, const Space *space, Solution *solution);

/* Traces placed groups back through any reductions to their features. Groups that cannot be
 * refitted get their space as it is, and no clusterer. */
MUST_CHECK Status solution_of_judged(Call *call, const Judged *judged, Solution *solution);
