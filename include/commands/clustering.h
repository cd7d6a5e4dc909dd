/* What every clustering command shares: its result, the report of its sizes, and its plots. */
#pragma once

#include "commands/judged.h"
#include "commands/scatter.h"
#include "learn/judge/silhouette.h"
#include "shell/call.h"

/* ---- Running */

MUST_CHECK Status clustering_count_distinct(const Space *space, size_t *count, Task *task);

/* Fails, citing their number, if the space has fewer distinct rows than `clusters`. */
MUST_CHECK Status clustering_require_distinct(Call *call, const Space *space, size_t clusters);

/* Begins the call's result with the labels as its column, the Clusterer and clustering_plots. Says
 * the sizes in words, and sets the keys clusters, sizes and noise. The clustering and the
 * Clusterer's options must live in the call's arena. */
MUST_CHECK Status clustering_keep(Call *call, const Space *space, Clustering clustering,
                                  Clusterer clusterer, Result **result);

/* What a result keeps whose rows a mixture has placed, where a fitted one keeps its LatentFit. */
typedef struct Posteriors {
    Matrix probabilities; /* rows by classes */
} Posteriors;

/* What follows "3 clusters": " of 132, 123 and 87 rows", with any noise and weighted shares. */
const char *clustering_size_words(Clustering clustering, const Sample *sample, Arena *arena);

/* A further column for the table of sizes, with a value for each cluster from 1. */
typedef struct SizeColumn {
    const char *heading;
    GridFormat format;
    int decimals;
    const double *values;
} SizeColumn;

/* Adds the table "sizes", with `count` further columns, and points to the judging commands. */
void clustering_report_sizes(Call *call, const Clustering *clustering, const SizeColumn *columns,
                             size_t count);

enum {
    CENTRE_COLUMNS_SHOWN = 8,
    LEADING_COLUMNS = 6, /* of more than those */
};

/* Orders the columns by how far apart the centres lie along them, the furthest first. */
MUST_CHECK Status clustering_rank_columns(const Call *call, const Matrix *centres, uint32_t *order);

/* Adds a table of one position in the space for each cluster, in the data's own units, and sets the
 * key `name`, a string literal. The screen shows `title`, and a written report `caption`. Of many
 * columns, a second table shows those that differ most. Gives the table that is shown. */
Grid *clustering_report_centres(Call *call, const Space *space, const Matrix *centres,
                                const char *name, const char *title, const char *caption);

/* ---- Plots. These five draw any result that is a clustering. */

Status clustering_draw_scatter(const PlotRequest *request, Figure *figure);
Status clustering_draw_silhouette(const PlotRequest *request, Figure *figure);
Status clustering_draw_profile(const PlotRequest *request, Figure *figure);
Status clustering_draw_radar(const PlotRequest *request, Figure *figure);
Status clustering_draw_markers(const PlotRequest *request, Figure *figure);

extern const Legend clustering_silhouette_legend;
extern const Legend clustering_profile_legend;

/* The last four as entries, for a method's own list of plots. */
/* clang-format off */
#define CLUSTERING_JUDGING_PLOTS                                                                   \
    {"silhouette", clustering_draw_silhouette, &clustering_silhouette_legend},                     \
    {"profile", clustering_draw_profile, &clustering_profile_legend},                              \
    {"radar", clustering_draw_radar},                                                              \
    {"markers", clustering_draw_markers}
/* clang-format on */

extern const PlotKind clustering_plots[];

/* The judged groups, under the names that they have now. Check the arena. */
PlotGroups clustering_judged_groups(const State *state, const Judged *judged, Arena *arena);

/* A scatter's axes as weighted sums of the space's columns, so that centroids and ellipses can be
 * drawn among the rows. There are none if the user chose a column that is not in the space. */
typedef struct ClusterMap {
    size_t axes;
    Matrix weights; /* axes by columns */
    double offsets[3];
} ClusterMap;

/* Draws the rows of the request's result by group: on the coordinates that it read, on its features
 * if there are at most two, or else on their first principal components. */
MUST_CHECK Status clustering_draw_rows(const PlotRequest *request, const PlotGroups *groups,
                                       Figure *figure, ClusterMap *map);

/* Where a position in the space lies on an axis of the map. */
double cluster_map_place(const ClusterMap *map, size_t axis, const double *position);

/* Marks the position of each cluster, if the map has axes. `name` goes in the legend. */
void cluster_map_mark(const ClusterMap *map, const Matrix *centres, const char *name,
                      Figure *figure);

/* Draws silhouette widths, with their mean and the space in the title. */
void clustering_chart_silhouette(const Silhouette *silhouette, const Space *space, Metric metric,
                                 const PlotGroups *groups, Figure *figure);

/* Such as "Manhattan distances on 4 features, z-scored". */
const char *clustering_distance_words(const Space *space, Metric metric, Arena *arena);

void clustering_cite_silhouette(Report *report);
