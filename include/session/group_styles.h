/* Clusters are numbered by size, so a step of k renumbers them. Their colours and symbols stay. */
#pragma once

#include "session/state.h"

/* Gives each cluster the style of the earlier one that it overlaps most, by Jaccard's index, and a
 * new cluster the first that is free. Both must be clusterings of the open table. */
GroupStyles group_styles_carried_over(const Result *earlier, const Result *later);

/* Those of the clustering that a view shows, whose legend has this title or NULL. */
GroupStyles group_styles_of_view(const State *state, const View *view, const char *legend_title);
