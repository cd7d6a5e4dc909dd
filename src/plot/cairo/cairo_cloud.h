/* What the ways of drawing a cloud share. Points are given by their places in the layer. */
#pragma once

#include "cairo_canvas.h"

enum {
    SMALL_GROUP = 50, /* points of a group that stay shapes on top of an image */
    MOST_SMALL_GROUPS = 20,
};

#define FAINTEST_CONTOUR 0.5 /* as a share of the colour's full strength */

static inline bool cloud_group_is_small(const CloudLayer *layer, size_t group) {
    return group > 0 && layer->sizes[group] <= SMALL_GROUP &&
           layer->points.groups.count <= MOST_SMALL_GROUPS;
}

/* In points; smaller as the area gets crowded. */
double cloud_point_radius(const Cloud *cloud, size_t count);

/* Reorders `places`. With a `strength` below 1, all but small groups are paled. */
void cloud_paint_shapes(DocumentCanvas *document, const Cloud *cloud, uint32_t *places,
                        size_t count, double radius, double strength);

void cloud_paint_in_file(DocumentCanvas *document, const Cloud *cloud);

/* In a terminal's picture, where marked rows stand out. */
void cloud_paint_on_screen(DocumentCanvas *document, const Cloud *cloud);
