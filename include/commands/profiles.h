/* The profiles of clusters on a table's columns, and their charts. */
#pragma once

#include "learn/judge/profile.h"
#include "plot/figure.h"
#include "session/view.h"
#include "table/table.h"

enum {
    PROFILE_MOST_NARROW = 50,
};

/* As profile_fit, on columns that hold numbers. */
MUST_CHECK Status profile_measure(const ColumnList *columns, RowSet rows, const double *weights,
                                  const Clustering *clustering, Arena *arena, Profile *profile,
                                  Task *task);

/* Whether there are too many columns to read, so that only those that matter should be shown. */
static inline bool profile_is_wide(const Profile *profile) {
    return profile->z.columns > PROFILE_MOST_NARROW;
}

/* Charts that cannot hold everything keep the first clusters and the columns that differ most
 * between clusters, and say so. `names` go by label, from the noise on. */
typedef enum ProfileChart {
    PROFILE_BARS,
    PROFILE_RAW_BARS,
    PROFILE_HEAT_MAP,
    PROFILE_RADAR,
    PROFILE_MARKERS,
    PROFILE_CLUSTERED,
} ProfileChart;

/* With a cluster in the request, a radar shows the rows that have its name among `labels`. */
MUST_CHECK Status profile_chart(const PlotRequest *request, const Profile *profile,
                                ProfileChart chart, const Column *labels, const char *const *names,
                                Figure *figure);

/* These two take the names of the clusters, or of the rows of `z`, from the first on. The second
 * orders both sides by Ward's tree, and sets the columns of `z` as lines; `row_names` may be NULL.
 */
MUST_CHECK Status profile_chart_markers(const Profile *profile, const char *const *names,
                                        Figure *figure, Task *task);
MUST_CHECK Status profile_chart_clustered(const Matrix *z, const char *const *row_names,
                                          const char *const *column_names, Figure *figure,
                                          Task *task);
