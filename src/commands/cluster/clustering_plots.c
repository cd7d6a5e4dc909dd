/* The plots that every clustering has. */
#include "commands/clustering.h"

#include "base/macros.h"
#include "base/text.h"
#include "commands/profiles.h"
#include "learn/judge/silhouette.h"
#include "learn/reduce/mds.h"
#include "learn/reduce/pca.h"
#include "num/algebra.h"
#include "num/covariance.h"
#include "plot/charts.h"
#include "session/space.h"

#include <string.h>

enum {
    MOST_AXES = 3,
    USUAL_SEED = 42, /* so that a sample of silhouettes is the one that the command draws */
};

const Legend clustering_silhouette_legend = {
    .caption = "Silhouette widths of the rows",
    .note = "A row near 1 fits its cluster well; one below 0 is nearer to another.",
};

const Legend clustering_profile_legend = {
    .caption = "Profiles of the clusters",
    .note = "Means are in standard deviations from the overall mean.",
};

const PlotKind clustering_plots[] = {
    {"scatter", clustering_draw_scatter},
    CLUSTERING_JUDGING_PLOTS,
    {0},
};

PlotGroups clustering_judged_groups(const State *state, const Judged *judged, Arena *arena) {
    PlotGroups groups = {NULL, judged->clustering.clusters, judged->group_names,
                         judged_present_name(state, judged, arena)};
    if (judged->result != NULL) {
        groups = scatter_clusters(state, judged->result, arena);
    }
    groups.labels = judged->clustering.labels;
    return groups;
}

/* ---- The scatter */

double cluster_map_place(const ClusterMap *map, size_t axis, const double *position) {
    if (axis >= map->axes) {
        return 0;
    }
    return algebra_dot(matrix_row(&map->weights, axis), position, map->weights.columns) +
           map->offsets[axis];
}

void cluster_map_mark(const ClusterMap *map, const Matrix *centres, const char *name,
                      Figure *figure) {
    for (size_t cluster = 0; map->axes > 0 && cluster < centres->rows; cluster++) {
        const double *position = matrix_row(centres, cluster);
        const PlotMarker marker = {
            .x = cluster_map_place(map, 0, position),
            .y = map->axes > 1 ? cluster_map_place(map, 1, position) : (double)cluster + 1,
            .z = cluster_map_place(map, 2, position),
            .group = cluster + 1,
            .name = cluster == 0 ? name : NULL,
        };
        figure_add_marker(figure, &marker);
    }
}

/* Makes an axis one of the space's columns, with its scaling undone. */
static void map_column(const Space *space, size_t column, size_t axis, ClusterMap *map) {
    const Scaling *scaling = &space->features->scaling;
    double *weights = matrix_row(&map->weights, axis);
    memset(weights, 0, map->weights.columns * sizeof *weights);
    weights[column] = space->on != NULL ? 1 : scaling->divisors[column];
    map->offsets[axis] = space->on != NULL ? 0 : scaling->offsets[column];
}

static Status map_components(const Space *space, Arena *arena, ClusterMap *map, const char **titles,
                             Task *task) {
    SCRATCH(scratch);
    Pca pca;
    TRY(pca_fit(&space->sample.matrix, map->axes, scratch, &pca, task));

    for (size_t axis = 0; axis < map->axes; axis++) {
        const bool exists = axis < pca.components;
        double *weights = matrix_row(&map->weights, axis);
        for (size_t column = 0; exists && column < space->sample.matrix.columns; column++) {
            weights[column] = matrix_row(&pca.weights, column)[axis];
        }
        map->offsets[axis] = -algebra_dot(weights, pca.means, space->sample.matrix.columns);
        titles[axis] = arena_format(arena, "PC %zu (%.1f%%)", axis + 1,
                                    exists ? 100 * pca.variances[axis] / pca.total_variance : 0);
    }
    return STATUS_OK;
}

static Status map_by_default(const Space *space, Arena *arena, ClusterMap *map, const char **titles,
                             Task *task) {
    const size_t columns = space->sample.matrix.columns;
    *map = (ClusterMap){size_min(columns, 2), matrix_create(arena, MOST_AXES, columns), {0}};
    TRY(arena_check(arena, &task->error));

    if (space->on == NULL && columns > 2) {
        return map_components(space, arena, map, titles, task);
    }
    for (size_t axis = 0; axis < map->axes; axis++) {
        map_column(space, axis, axis, map);
        titles[axis] = space->on != NULL ? result_reduction(space->on)->axis_titles[axis]
                                         : space_column_title(space, axis, arena);
    }
    return STATUS_OK;
}

typedef struct Projected {
    ClusterMap map;
    const char *titles[2];
    Matrix coordinates;
} Projected;

/* Rows that have no position of their own are placed by their distances, on axes that are no sums
 * of columns. */
static Status sketch_rows(const Result *result, Arena *arena, Projected *projected, Task *task) {
    const Space *space = &result->space;
    const Metric chosen =
        result_is_clustering(result)
            ? space_chosen_metric(space, result_partition(result)->clusterer.metric)
            : space_usual_metric(space);
    *projected = (Projected){
        .map.weights = matrix_create(arena, MOST_AXES, space->sample.matrix.columns),
        .titles = {"principal coordinate 1", "principal coordinate 2"},
    };
    return mds_sketch(&space->sample.matrix, space_metric(space, chosen), 2, arena,
                      &projected->coordinates, task);
}

static Status project_rows(const Result *result, Arena *arena, void *value, Task *task) {
    Projected *projected = value;
    const Sample *sample = &result->space.sample;
    if (sample->holds == HOLDS_DISTANCES || (sample->has_missing && sample_has_nominal(sample))) {
        return sketch_rows(result, arena, projected, task);
    }
    const ClusterMap *map = &projected->map;
    *projected = (Projected){.titles = {NULL, "cluster"}};
    SCRATCH(scratch);
    Space space = result->space;
    TRY(covariance_complete(&result->space.sample, scratch, &space.sample.matrix, task));
    TRY(map_by_default(&space, arena, &projected->map, projected->titles, task));

    const Matrix both = {2, map->weights.columns, map->weights.values};
    const Matrix weights = matrix_transpose(arena, &both);
    TRY(arena_check(arena, &task->error));
    TRY(algebra_project(&space.sample.matrix, NULL, &weights, arena, &projected->coordinates,
                        task));

    for (size_t row = 0; row < projected->coordinates.rows; row++) {
        double *place = matrix_row(&projected->coordinates, row);
        place[0] += map->offsets[0];
        place[1] += map->offsets[1];
    }
    return STATUS_OK;
}

/* With a single column, the clusters are spread upwards by their numbers. */
static PlotSeries heights_of(const Projected *projected, const PlotGroups *groups, Arena *arena) {
    if (projected->map.axes != 1 || groups->labels == NULL) {
        return (PlotSeries){projected->coordinates.values + 1, 2};
    }
    double *heights = ARENA_ARRAY(arena, double, projected->coordinates.rows);
    for (size_t row = 0; heights != NULL && row < projected->coordinates.rows; row++) {
        heights[row] = groups->labels[row];
    }
    return (PlotSeries){heights, 1};
}

/* The position among the space's columns of one of the table's, or their count. */
static size_t find_in_space(const Space *space, const Column *column) {
    const Column *const *own =
        space->on != NULL ? space->on->columns : space->features->columns.columns;
    size_t position = 0;
    while (position < space->sample.matrix.columns && own[position]->numbers != column->numbers) {
        position++;
    }
    return position;
}

static void map_chosen_axes(const PlotRequest *request, const Space *space, ClusterMap *map) {
    const Column *const chosen[MOST_AXES] = {request->x, request->y, request->z};
    for (size_t axis = 0; axis < MOST_AXES; axis++) {
        if (chosen[axis] == NULL) {
            continue;
        }
        const size_t column = find_in_space(space, chosen[axis]);
        if (column == space->sample.matrix.columns || axis > map->axes || !space_is_linear(space)) {
            map->axes = 0;
            return;
        }
        map_column(space, column, axis, map);
        map->axes = size_max(map->axes, axis + 1);
    }
}

/* The groups of a space's rows, which the legend is to count by their weights. */
static PlotGroups weigh_groups(const Space *space, PlotGroups groups, Figure *figure) {
    groups.weights = space->sample.weights;
    if (groups.weights != NULL) {
        figure_add_note(figure, "each row is drawn once, but counted by its weight");
    }
    return groups;
}

Status clustering_draw_rows(const PlotRequest *request, const PlotGroups *groups, Figure *figure,
                            ClusterMap *map) {
    const Space *space = &request->result->space;
    Projected projected;
    TRY(result_remember(request->result, project_rows, &projected, sizeof projected,
                        request->task));
    const PlotSeries heights = heights_of(&projected, groups, figure->arena);
    *map = projected.map;
    map->weights = matrix_copy(figure->arena, &projected.map.weights);
    TRY(arena_check(figure->arena, &request->task->error));

    figure->title =
        arena_format(figure->arena, "%s: %s on %s", request->result->name,
                     text_count(figure->arena, groups->count, "cluster"), space->description);
    map_chosen_axes(request, space, map);
    if (space->sample.has_missing) {
        figure_add_note(figure, "missing values are drawn at their best guess");
    }

    const Scatter scatter = {
        .count = projected.coordinates.rows,
        .rows = space->rows,
        .axes = {{projected.coordinates.values, 2}, heights},
        .titles = {projected.titles[0], projected.titles[1]},
        .groups = weigh_groups(space, *groups, figure),
    };
    figure->y.whole = space->sample.matrix.columns == 1 && request->y == NULL;
    return scatter_draw(request, &scatter, figure);
}

Status clustering_draw_scatter(const PlotRequest *request, Figure *figure) {
    const PlotGroups groups = scatter_clusters(request->state, request->result, figure->arena);
    ClusterMap map;
    return clustering_draw_rows(request, &groups, figure, &map);
}

/* ---- Silhouettes and profiles */

void clustering_chart_silhouette(const Silhouette *silhouette, const Space *space, Metric metric,
                                 const PlotGroups *groups, Figure *figure) {
    Arena *arena = figure->arena;
    if (isnan(silhouette->mean)) {
        figure->title = "Silhouette: undefined, as it needs two clusters";
        figure->x = (PlotAxis){.label = "silhouette width", .low = 0, .high = 1};
        figure->y.hidden = true;
        return;
    }
    figure->title =
        arena_format(arena, "Silhouette %s: %s", number_bounded(silhouette->mean, 3).text,
                     silhouette_reading(silhouette->mean));
    const PlotGroups weighed = weigh_groups(space, *groups, figure);
    chart_silhouette(figure, silhouette->widths, space->sample.matrix.rows, &weighed);
    figure_add_note(figure, clustering_distance_words(space, metric, arena));
    if (silhouette->sampled) {
        figure_add_note(figure, arena_format(arena, "a sample of %s",
                                             text_count(arena, silhouette->scored_rows, "row")));
    }
}

static Status score_rows(const Result *result, Arena *arena, void *silhouette, Task *task) {
    const SilhouetteOptions options = {.metric = result_partition(result)->clusterer.metric,
                                       .weights = result->space.sample.weights,
                                       .weight_kind = result->space.sample.weight_kind,
                                       .seed = USUAL_SEED,
                                       .keeps_rows = true};
    return silhouette_score(&result->space.sample.matrix, result_clustering(result), 1, &options,
                            arena, silhouette, task);
}

Status clustering_draw_silhouette(const PlotRequest *request, Figure *figure) {
    const Result *result = request->result;
    Silhouette silhouette;
    TRY(result_remember(result, score_rows, &silhouette, sizeof silhouette, request->task));

    const PlotGroups groups = scatter_clusters(request->state, result, figure->arena);
    clustering_chart_silhouette(&silhouette, &result->space,
                                result_partition(result)->clusterer.metric, &groups, figure);
    return STATUS_OK;
}

static Status measure_profile(const Result *result, Arena *arena, void *profile, Task *task) {
    if (result->space.features->sample.holds == HOLDS_DISTANCES) {
        return FAIL(&task->error,
                    "A table of distances has no features to profile. Try plot scatter.");
    }
    const RowSet rows = {result->space.sample.matrix.rows, result->space.rows};
    return profile_measure(&result->space.features->columns, rows, result->space.sample.weights,
                           result_clustering(result), arena, profile, task);
}

static Status draw_profile_as(const PlotRequest *request, ProfileChart chart, Figure *figure) {
    const Result *result = request->result;
    const PlotGroups groups = scatter_clusters(request->state, result, figure->arena);
    Profile profile;
    TRY(result_remember(result, measure_profile, &profile, sizeof profile, request->task));
    return profile_chart(request, &profile, chart, result_labels(result), groups.names, figure);
}

Status clustering_draw_profile(const PlotRequest *request, Figure *figure) {
    return draw_profile_as(request, PROFILE_BARS, figure);
}

Status clustering_draw_radar(const PlotRequest *request, Figure *figure) {
    return draw_profile_as(request, PROFILE_RADAR, figure);
}

Status clustering_draw_markers(const PlotRequest *request, Figure *figure) {
    return draw_profile_as(request, PROFILE_MARKERS, figure);
}
