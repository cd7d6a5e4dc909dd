/* Zooming, panning, scrolling and turning. The plot moves at once, and a zoom command only records
 * where it has got to. */
#include "../explorer.h"

static const double turn_degrees = 10;

/* Rounded outwards to a thousandth of the range, so that the script stays readable. */
const char *plot_spell_range(const PlotAxis *axis, double first, double second, Arena *arena) {
    const double low = plot_axis_value(axis, fmin(first, second));
    const double high = plot_axis_value(axis, fmax(first, second));
    const double span = high - low;
    const bool is_log = axis->kind == AXIS_LOG;
    const double low_unit = pow(10, floor(log10(is_log ? fmin(span, low) : span)) - 3);
    const double high_unit = pow(10, floor(log10(span)) - 3);
    return arena_format(arena, "%.14g,%.14g", floor(low / low_unit) * low_unit,
                        ceil(high / high_unit) * high_unit);
}

const char *plot_spell_panel(const PlotPane *plot, size_t panel, Arena *arena) {
    return plot->figure->panel_count > 0 ? arena_format(arena, " panel=%zu", panel + 1) : "";
}

static void add_axis_zoom(Buffer *line, const PlotAxis *axis, const char *values, const char *ranks,
                          double from, double to, bool by_rank) {
    SCRATCH(scratch);
    if (from != to && by_rank) {
        buffer_format(line, " %s=%.0f,%.0f", ranks, from + 1.5, to + 0.5);
    } else if (from != to) {
        buffer_format(line, " %s=%s", values, plot_spell_range(axis, from, to, scratch));
    }
}

static void record_viewport(Explorer *explorer) {
    PlotPane *plot = &explorer->plot;
    const Viewport *viewport = &plot->viewport;
    const PlotWindow *window = &viewport->window;
    SCRATCH(scratch);
    BUFFER(line);
    plot->grid_is_current = false;

    const PlotFrame *frame = plot_frame(explorer);
    if (frame_is_solid(frame)) {
        buffer_format(line, " yaw=%.0f pitch=%.0f",
                      (frame->figure->yaw + viewport->yaw) * 180 / M_PI,
                      (frame->figure->pitch + viewport->pitch) * 180 / M_PI);
    }
    if (viewport->zoomed) {
        const Figure *figure =
            plot->figure->panel_count > 0 ? plot->figure->panels[viewport->panel] : plot->figure;
        const PlotAxis plain = {0}; /* the window of a solid is in the plane of the screen */
        add_axis_zoom(line, frame_is_solid(frame) ? &plain : &figure->x, "x", "columns",
                      window->left, window->right, viewport->by_rank[0]);
        add_axis_zoom(line, frame_is_solid(frame) ? &plain : &figure->y, "y", "rows",
                      window->bottom, window->top, viewport->by_rank[1]);
        buffer_add(line, plot_spell_panel(plot, viewport->panel, scratch));
    }
    if (explorer_state(explorer)->view.zoom.unnamed) {
        buffer_add(line, " names=no");
    }
    explorer_run_live(explorer, "zoom%s", buffer_text(line));
}

void plot_pan(Explorer *explorer, double right, double down) {
    const PlotFrame *frame = plot_frame(explorer);
    if (frame != NULL) {
        viewport_pan(&explorer->plot.viewport, frame, right, -down);
        record_viewport(explorer);
    }
}

void plot_zoom(Explorer *explorer, double factor) {
    PlotPane *plot = &explorer->plot;
    const PlotFrame *frame = plot_frame(explorer);
    if (frame != NULL) {
        viewport_zoom(
            &plot->viewport, frame, factor,
            plot->has_cursor ? (size_t)plot->cursor_column : frame->column + frame->width / 2,
            plot->has_cursor ? (size_t)plot->cursor_line : frame->line + frame->height / 2);
        record_viewport(explorer);
    }
}

void plot_turn(Explorer *explorer, int right, int down) {
    explorer->plot.viewport.yaw += right * turn_degrees * M_PI / 180;
    explorer->plot.viewport.pitch += down * turn_degrees * M_PI / 180;
    record_viewport(explorer);
}

bool plot_hides_panels(const PlotPane *plot) {
    return plot->grid_is_current && plot->preview == NULL && plot->grid.frame_count > 0 &&
           !plot->figure->paired && plot->grid.frame_count < plot->figure->panel_count;
}

bool plot_turn_panels(Explorer *explorer, int step) {
    PlotPane *plot = &explorer->plot;
    if (plot_frame(explorer) == NULL || !plot_hides_panels(plot)) {
        return false;
    }
    const PlotFrame *edge = &plot->grid.frames[step > 0 ? plot->grid.frame_count - 1 : 0];
    if (edge->panel == (step > 0 ? plot->figure->panel_count - 1 : 0)) {
        return false;
    }
    viewport_show_panel(&plot->viewport, edge, step > 0 ? edge->panel + 1 : edge->panel - 1);
    record_viewport(explorer);
    return true;
}
