#include "projection.h"

static const double USUAL_YAW = -0.55;
static const double USUAL_PITCH = 0.35;

Range projection_cube_range(const Figure *figure, size_t axis) {
    const PlotAxis *const axes[] = {&figure->x, &figure->y, &figure->z};
    if (axes[axis]->low < axes[axis]->high) {
        return (Range){axes[axis]->low, axes[axis]->high};
    }
    const Range range = range_widened(figure_extent(figure, axis));
    double span = range.high - range.low;

    for (size_t other = 0; figure->equal_aspect && other < 3; other++) {
        const Range extent = figure_extent(figure, other);
        span = fmax(span, extent.high - extent.low);
    }
    const double middle = (range.low + range.high) / 2;
    return (Range){middle - span / 2, middle + span / 2};
}

Projection projection_make(const Figure *figure, PlotWindow window, Area area, double yaw,
                           double pitch) {
    const double across = area_width(area) / (window.right - window.left);
    const double down = area_height(area) / (window.bottom - window.top);
    if (!figure_is_spatial(figure)) {
        return (Projection){.centre = {window.left, window.top},
                            .axes = {{across, 0}, {0, down}},
                            .origin = {area.left, area.top}};
    }

    yaw += USUAL_YAW + figure->yaw;
    pitch += USUAL_PITCH + figure->pitch;
    const Spot turned[] = {
        {cos(yaw), sin(yaw) * sin(pitch)}, {-sin(yaw), cos(yaw) * sin(pitch)}, {0, cos(pitch)}};
    const double towards[] = {-sin(yaw) * cos(pitch), -cos(yaw) * cos(pitch), sin(pitch)};

    Projection projection = {
        .origin = {area.left - window.left * across, area.top - window.top * down}};
    for (size_t axis = 0; axis < 3; axis++) {
        const Range range = projection_cube_range(figure, axis);
        const double half = (range.high - range.low) / 2;
        projection.centre[axis] = range.low + half;
        projection.towards[axis] = towards[axis] / half;
        projection.axes[axis] =
            (Spot){turned[axis].x * across / half, turned[axis].y * down / half};
    }
    return projection;
}

bool area_clip_segment(Area area, Spot *from, Spot *to) {
    const Spot way = {to->x - from->x, to->y - from->y};
    const double speeds[] = {-way.x, way.x, -way.y, way.y};
    const double rooms[] = {from->x - area.left, area.right - from->x, from->y - area.top,
                            area.bottom - from->y};
    double enter = 0;
    double leave = 1;

    for (size_t edge = 0; edge < 4; edge++) {
        if (speeds[edge] < 0) {
            enter = fmax(enter, rooms[edge] / speeds[edge]);
        } else if (speeds[edge] > 0) {
            leave = fmin(leave, rooms[edge] / speeds[edge]);
        } else if (!(rooms[edge] >= 0)) {
            return false;
        }
    }
    if (leave < 1) {
        *to = (Spot){from->x + leave * way.x, from->y + leave * way.y};
    }
    *from = (Spot){from->x + enter * way.x, from->y + enter * way.y};
    return enter <= leave;
}
