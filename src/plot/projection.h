/* Where points of two or three dimensions fall on a canvas. */
#pragma once

#include "layer.h"
#include "plot/cells.h"

typedef struct Spot {
    double x;
    double y;
} Spot;

typedef struct Area {
    double left;
    double top;
    double right;
    double bottom;
} Area;

static inline double area_width(Area area) {
    return area.right - area.left;
}

static inline double area_height(Area area) {
    return area.bottom - area.top;
}

static inline Area area_inset(Area area, Area margins) {
    return (Area){area.left + margins.left, area.top + margins.top, area.right - margins.right,
                  area.bottom - margins.bottom};
}

/* False for NaN. */
static inline bool area_holds(Area area, Spot spot) {
    return spot.x >= area.left && spot.x < area.right && spot.y >= area.top && spot.y < area.bottom;
}

/* Its width or height is negative if there is none. */
static inline Area area_overlap(Area first, Area second) {
    return (Area){fmax(first.left, second.left), fmax(first.top, second.top),
                  fmin(first.right, second.right), fmin(first.bottom, second.bottom)};
}

/* Cuts a segment to the area, after Liang and Barsky. False if nothing is left. */
bool area_clip_segment(Area area, Spot *from, Spot *to);

/* An affine map, which takes `centre` to `origin`. */
typedef struct Projection {
    double centre[3];
    Spot axes[3];
    Spot origin;
    double towards[3]; /* in 3-D, how each axis runs to the viewer */
} Projection;

/* The map that shows `window` in `area`. A 3-D figure is first scaled to the cube from -1 to 1 and
 * turned from the usual view, and its window is in those units. */
Projection projection_make(const Figure *figure, PlotWindow window, Area area, double yaw,
                           double pitch);

/* The values at the faces of that cube. */
Range projection_cube_range(const Figure *figure, size_t axis);

static inline Spot projection_place(const Projection *projection, double x, double y, double z) {
    const Spot *axes = projection->axes;
    x -= projection->centre[0];
    y -= projection->centre[1];
    z -= projection->centre[2];
    return (Spot){projection->origin.x + x * axes[0].x + y * axes[1].x + z * axes[2].x,
                  projection->origin.y + x * axes[0].y + y * axes[1].y + z * axes[2].y};
}

static inline Spot projection_point(const Projection *projection, const PlotPoints *points,
                                    size_t index) {
    const double z = points->z.values != NULL ? plot_series_at(points->z, index) : 0;
    return projection_place(projection, plot_series_at(points->x, index),
                            plot_series_at(points->y, index), z);
}

/* For a 3-D point, in halves of the cube's side from its middle. */
static inline double projection_nearness(const Projection *projection, const PlotPoints *points,
                                         size_t index) {
    const double *centre = projection->centre;
    return (plot_series_at(points->x, index) - centre[0]) * projection->towards[0] +
           (plot_series_at(points->y, index) - centre[1]) * projection->towards[1] +
           (plot_series_at(points->z, index) - centre[2]) * projection->towards[2];
}
