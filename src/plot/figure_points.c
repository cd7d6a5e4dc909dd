/* Adding points to a figure. */
#include "layer.h"

enum {
    /* Between these numbers of groups, colours are hard to match and names are put on the plot. */
    FEWEST_ANCHORED = 7,
    MOST_ANCHORED = 40,
};

/* The point nearest to each group's mean, which unlike the mean is on the group even in a ring. */
static const size_t *find_anchors(const PlotPoints *points, const Range *extent, Arena *arena) {
    struct {
        double x, y, count, best;
    } means[MOST_ANCHORED + 1] = {0};
    size_t *anchors = ARENA_ARRAY(arena, size_t, points->groups.count + 1);
    const Range across = range_widened(extent[0]);
    const Range up = range_widened(extent[1]);

    for (int pass = 0; anchors != NULL && pass < 2; pass++) {
        for (size_t index = 0; index < points->count; index++) {
            const size_t group = groups_at(&points->groups, index);
            const double x = plot_series_at(points->x, index) / (across.high - across.low);
            const double y = plot_series_at(points->y, index) / (up.high - up.low);
            if (pass == 0 && plot_is_drawable(x) && plot_is_drawable(y)) {
                means[group].x += x;
                means[group].y += y;
                means[group].count++;
                means[group].best = INFINITY;
            } else if (pass == 1) {
                const double distance = fabs(x * means[group].count - means[group].x) +
                                        fabs(y * means[group].count - means[group].y);
                if (distance < means[group].best) {
                    means[group].best = distance;
                    anchors[group] = index;
                }
            }
        }
    }
    return anchors;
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
    if (groups >= FEWEST_ANCHORED && groups <= MOST_ANCHORED) {
        cloud.anchors = find_anchors(points, extent, figure->arena);
    }
    figure_add_cloud(figure, &cloud, extent);
}
