/* The profiles of clusters on a table's columns, and their charts. */
#pragma once

#include "learn/judge/profile.h"
#include "plot/figure.h"
#include "table/table.h"

/* As profile_fit, on columns that hold numbers. */
MUST_CHECK Status profile_measure(const ColumnList *columns, RowSet rows,
                                  const Clustering *clustering, Arena *arena, Profile *profile,
                                  Task *task);

/* Charts that cannot hold everything keep the first clusters and the columns that differ most
 * between clusters, and say so. `names` go by label, from the noise on. */
typedef enum ProfileChart {
    PROFILE_BARS,
    PROFILE_RAW_BARS,
    PROFILE_HEAT_MAP,
    PROFILE_RADAR,
} ProfileChart;

MUST_CHECK Status profile_chart(const Profile *profile, ProfileChart chart,
                                const char *const *names, Figure *figure, Error *error);
