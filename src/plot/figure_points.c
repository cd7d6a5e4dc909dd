/* Adding points to a figure. */
#include "layer.h"

enum {
    /* With so many groups, their names are put on the plot. Two are easily told by the legend. */
    FEWEST_NAMED = 3,
    MOST_NAMED = 40,
};

/* Evenly spaced among each group's points. */
static const uint32_t *sample_groups(const CloudLayer *cloud, Arena *arena) {
    const PlotGroups groups = cloud->points.groups;
    uint32_t *samples = ARENA_ARRAY(arena, uint32_t, (groups.count + 1) * CLOUD_SAMPLE);
    size_t seen[MOST_NAMED + 1] = {0};
    size_t taken[MOST_NAMED + 1] = {0};

    for (size_t index = 0; samples != NULL && index < cloud->points.count; index++) {
        const size_t group = groups_at(&groups, index);
        if (seen[group]++ * CLOUD_SAMPLE >= taken[group] * cloud->sizes[group]) {
            samples[group * CLOUD_SAMPLE + taken[group]++] = (uint32_t)index;
        }
    }
    return samples;
}

CloudLayer cloud_describe(const PlotPoints *points, Arena *arena) {
    CloudLayer cloud = {.points = *points};
    cloud.points.ink = points->ink != INK_DEFAULT ? points->ink : INK_PRIMARY;
    if (points->shade.values != NULL || points->groups.labels == NULL) {
        cloud.points.groups = (PlotGroups){0};
        cloud.scale.range = range_widened(range_of_series(points->shade, points->count));
        cloud.scale.title = arena_optional_text(arena, points->shade_title);
    }
    cloud.sizes = groups_sizes(&cloud.points.groups, points->count, arena);
    return cloud;
}

void figure_add_cloud(Figure *figure, const CloudLayer *cloud, const Range extent[3]) {
    const PlotLayer layer = {.kind = LAYER_CLOUD,
                             .extent = {extent[0], extent[1], extent[2]},
                             .cloud = ARENA_COPY(figure->arena, CloudLayer, cloud, 1)};
    if (layer.cloud != NULL && cloud->sizes != NULL) {
        if (cloud->points.groups.weights != NULL) {
            figure_add_groups(figure, &cloud->points.groups, cloud->points.count);
        } else {
            figure_list_groups(figure, &cloud->points.groups, cloud->sizes, cloud->points.count);
        }
        figure_add_layer(figure, &layer);
    }
}

void figure_add_points(Figure *figure, const PlotPoints *points) {
    const Range extent[] = {range_of_series(points->x, points->count),
                            range_of_series(points->y, points->count),
                            range_of_series(points->z, points->count)};
    CloudLayer cloud = cloud_describe(points, figure->arena);
    const size_t groups = cloud.points.groups.count;
    if (groups >= FEWEST_NAMED && groups <= MOST_NAMED && points->rows != NULL &&
        cloud.sizes != NULL) {
        cloud.samples = sample_groups(&cloud, figure->arena);
    }
    figure_add_cloud(figure, &cloud, extent);
}
