/* Adding points, and the groups that divide them, to a figure. */
#include "layer.h"

enum {
    /* Between these numbers of groups, colours are hard to match and names are put on the plot. */
    FEWEST_ANCHORED = 7,
    MOST_ANCHORED = 40,
};

const size_t *groups_sizes(const PlotGroups *groups, size_t items, Arena *arena) {
    size_t *sizes = ARENA_ARRAY(arena, size_t, groups->count + 1);
    if (sizes != NULL && groups->labels == NULL) {
        sizes[0] = items;
    }
    for (size_t item = 0; sizes != NULL && groups->labels != NULL && item < items; item++) {
        sizes[groups_at(groups, item)]++;
    }
    return sizes;
}

void figure_list_groups(Figure *figure, const PlotGroups *groups, const size_t *sizes,
                        size_t items) {
    bool listed = groups->labels == NULL || sizes == NULL;
    for (size_t index = 0; index < figure->key_count; index++) {
        listed |= figure->keys[index].size > 0;
    }
    if (listed) {
        return;
    }

    figure->legend_title = arena_optional_text(figure->arena, groups->title);
    for (size_t place = 1; place <= groups->count + 1; place++) {
        const size_t group = place % (groups->count + 1); /* noise comes last */
        if (sizes[group] > 0) {
            const PlotKey key = {.name = groups_name(groups, group, figure->arena),
                                 .group = group,
                                 .ink = palette_group(group),
                                 .size = sizes[group],
                                 .share = (double)sizes[group] / (double)items};
            ARENA_APPEND(figure->arena, figure->keys, figure->key_count, key);
        }
    }
}

void figure_add_groups(Figure *figure, const PlotGroups *groups, size_t items) {
    figure_list_groups(figure, groups, groups_sizes(groups, items, figure->arena), items);
}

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
        figure_list_groups(figure, &cloud->points.groups, cloud->sizes, cloud->points.count);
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
