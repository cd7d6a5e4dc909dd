/* From cells back to data: the cursor and the brush. */
#include "plot/cells.h"

#include "base/macros.h"
#include "cell_canvas.h"

static Area cells_area(size_t column0, size_t line0, size_t column1, size_t line1) {
    return (Area){(double)(size_min(column0, column1) * DOTS_ACROSS),
                  (double)(size_min(line0, line1) * DOTS_DOWN),
                  (double)((size_max(column0, column1) + 1) * DOTS_ACROSS),
                  (double)((size_max(line0, line1) + 1) * DOTS_DOWN)};
}

static Area frame_area(const PlotFrame *frame) {
    const PlotWindow edges = frame->edges;
    return (Area){edges.left * DOTS_ACROSS, edges.top * DOTS_DOWN, edges.right * DOTS_ACROSS,
                  edges.bottom * DOTS_DOWN};
}

static Projection frame_projection(const PlotFrame *frame) {
    return projection_make(frame->figure, frame->window, frame_area(frame), frame->yaw,
                           frame->pitch);
}

static Spot cell_middle(size_t column, size_t line) {
    return (Spot){((double)column + 0.5) * DOTS_ACROSS, ((double)line + 0.5) * DOTS_DOWN};
}

static Spot values_at(const PlotFrame *frame, Spot spot) {
    const Area area = frame_area(frame);
    const PlotWindow window = frame->window;
    return (Spot){
        window.left + (spot.x - area.left) / area_width(area) * (window.right - window.left),
        window.top + (spot.y - area.top) / area_height(area) * (window.bottom - window.top)};
}

/* The points of a layer if they are rows of the table, and otherwise none. */
static PlotPoints row_points(const PlotFrame *frame, size_t index) {
    const PlotLayer *layer = &frame->figure->layers[index];
    return layer->kind == LAYER_CLOUD && layer->cloud->points.rows != NULL ? layer->cloud->points
                                                                           : (PlotPoints){0};
}

static FramePoint describe_point(const PlotPoints *points, size_t index, Spot spot) {
    const PlotPoints exact = plot_points_exact(*points);
    return (FramePoint){points->rows[index], (size_t)(spot.x / DOTS_ACROSS),
                        (size_t)(spot.y / DOTS_DOWN), plot_series_at(exact.x, index),
                        plot_series_at(exact.y, index)};
}

const PlotPoints *frame_rows(const PlotFrame *frame) {
    const PlotPoints *points = frame != NULL ? figure_points(frame->figure) : NULL;
    return points != NULL && points->rows != NULL ? points : NULL;
}

PlotCursor frame_hold(const PlotFrame *frame, PlotCursor cursor) {
    return (PlotCursor){
        size_min(size_max(cursor.column, frame->column), frame->column + frame->width - 1),
        size_min(size_max(cursor.line, frame->line), frame->line + frame->height - 1)};
}

const PlotFrame *cells_frame_at(const CellGrid *grid, size_t column, size_t line) {
    const Spot spot = cell_middle(column, line);
    const PlotFrame *nearest = NULL;
    double least = HUGE_VAL;

    for (size_t index = 0; index < grid->frame_count; index++) {
        const Area area = frame_area(&grid->frames[index]);
        const double distance = hypot(fmax(fmax(area.left - spot.x, spot.x - area.right), 0),
                                      fmax(fmax(area.top - spot.y, spot.y - area.bottom), 0));
        if (distance < least) {
            least = distance;
            nearest = &grid->frames[index];
        }
    }
    return nearest;
}

bool frame_nearest(const PlotFrame *frame, size_t column, size_t line, FramePoint *point) {
    const Projection projection = frame_projection(frame);
    const Area area = frame_area(frame);
    const Spot target = cell_middle(column, line);
    double least = HUGE_VAL;

    for (size_t layer = 0; layer < frame->figure->layer_count; layer++) {
        const PlotPoints points = row_points(frame, layer);
        for (size_t index = 0; index < points.count; index++) {
            const Spot spot = projection_point(&projection, &points, index);
            const Spot way = {spot.x - target.x, spot.y - target.y};
            const double distance = way.x * way.x + way.y * way.y;
            if (distance < least && area_holds(area, spot)) {
                least = distance;
                *point = describe_point(&points, index, spot);
            }
        }
    }
    return !isinf(least);
}

bool frame_find_row(const PlotFrame *frame, uint32_t row, FramePoint *point) {
    const Projection projection = frame_projection(frame);

    for (size_t layer = 0; layer < frame->figure->layer_count; layer++) {
        const PlotPoints points = row_points(frame, layer);
        for (size_t index = 0; index < points.count; index++) {
            if (points.rows[index] != row) {
                continue;
            }
            const Spot spot = projection_point(&projection, &points, index);
            if (area_holds(frame_area(frame), spot)) {
                *point = describe_point(&points, index, spot);
                return true;
            }
        }
    }
    return false;
}

size_t frame_brush(const PlotFrame *frame, size_t column0, size_t line0, size_t column1,
                   size_t line1, uint8_t *marks, size_t mark_count, PlotWindow *window) {
    const Projection projection = frame_projection(frame);
    const Area box = cells_area(column0, line0, column1, line1);
    size_t count = 0;

    for (size_t layer = 0; layer < frame->figure->layer_count; layer++) {
        const PlotPoints points = plot_points_exact(row_points(frame, layer));
        for (size_t index = 0; index < points.count; index++) {
            if (points.rows[index] < mark_count &&
                area_holds(box, projection_point(&projection, &points, index))) {
                marks[points.rows[index]] = 1;
                count++;
            }
        }
    }
    if (window != NULL) {
        const Spot first = values_at(frame, (Spot){box.left, box.bottom});
        const Spot second = values_at(frame, (Spot){box.right, box.top});
        *window = (PlotWindow){first.x, second.x, first.y, second.y};
    }
    return count;
}
