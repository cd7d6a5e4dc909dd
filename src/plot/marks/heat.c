/* Heat maps: summarising their cells to what the canvas can show, and printing values that fit. */
#include "heat.h"

#include "../layout/panel.h"

Span heat_span(double one, double other, size_t count) {
    double begin = ceil(fmin(one, other));
    double end = ceil(fmax(one, other));
    if (end <= begin) {
        begin = round((one + other) / 2);
        end = begin + 1;
    }
    return (Span){(size_t)fmin(fmax(begin, 0), (double)count),
                  (size_t)fmin(fmax(end, 0), (double)count)};
}

/* Between two places on the canvas. */
static Span span_between(const Scale *scale, double first, double second, size_t count) {
    const double gain = (scale->to - scale->from) / (scale->end - scale->start);
    return heat_span(scale->from + (first - scale->start) * gain,
                     scale->from + (second - scale->start) * gain, count);
}

double heat_value_over(const PlotHeat *heat, Span rows, Span columns) {
    double sum = 0;
    double count = 0;
    double strongest = 0;
    for (size_t row = rows.begin; row < rows.end; row++) {
        for (size_t column = columns.begin; column < columns.end; column++) {
            const double value = heat->values[row * heat->columns + column];
            if (plot_is_drawable(value)) {
                sum += value;
                count++;
                strongest = fabs(value) > fabs(strongest) ? value : strongest;
            }
        }
    }
    return count == 0 ? (double)NAN : heat->diverging ? strongest : sum / count;
}

static double shown_value(const PlotHeat *heat, double value) {
    return !plot_is_drawable(value) || (heat->zeros_blank && value == 0) ? (double)NAN : value;
}

static NumberText value_text(const HeatLayer *layer, double value) {
    const Range range = layer->scale.range;
    const double largest = fmax(-range.low, range.high);
    if (largest > 1e6 || largest < 0.05) {
        return number_brief(value);
    }
    if (largest <= 1) {
        return fabs(value) > 0.995 ? number_fixed(value, 0) : number_bounded(value, 2);
    }
    return number_fixed(value, largest >= 100 || (largest >= 10 && value == round(value)) ? 0 : 1);
}

static void print_values(Panel *panel, const HeatLayer *layer) {
    Canvas *canvas = panel->canvas;
    const PlotHeat *heat = &layer->heat;
    const Range range = layer->scale.range;
    Lettering lettering = {.small = true};

    const double widest = fmax(
        canvas_text_width(canvas, value_text(layer, range.low * 0.99).text, lettering),
        canvas_text_width(canvas, value_text(layer, range.high * (range.high <= 1 ? 0.99 : 1)).text,
                          lettering));
    const double gap = range.low < 0 && range.low >= -1 && canvas_has_cells(canvas)
                           ? 0
                           : canvas->character; /* a minus sign parts them */
    if (canvas->bare_tiles || panel->figure->y.bands != NULL ||
        scale_gain(&panel->x) < widest + gap - 1e-6 ||
        scale_gain(&panel->y) < canvas->line * (canvas_has_cells(canvas) ? 0.999 : 0.85)) {
        return;
    }

    const char *rim =
        canvas_has_cells(canvas) && scale_gain(&panel->x) >= widest + 4 * canvas->character ? " "
                                                                                            : "";
    const Span rows = span_between(&panel->y, panel->area.top, panel->area.bottom, heat->rows);
    const Span columns =
        span_between(&panel->x, panel->area.left, panel->area.right, heat->columns);
    for (size_t row = rows.begin; row < rows.end; row++) {
        for (size_t column = columns.begin; column < columns.end; column++) {
            const double value = heat->values[row * heat->columns + column];
            if (isnan(shown_value(heat, value))) {
                continue;
            }
            const double share = colour_scale_share(&layer->scale, value);
            const Spot middle = panel_place(panel, (double)column, (double)row);
            lettering.ink = canvas->draw->ink_on_tile(canvas, share, layer->scale.diverging);

            /* On cells the values line up on the right, with a clear field behind them. */
            const int field = (int)(canvas_has_cells(canvas) ? widest / canvas->character : 0);
            const char *text = arena_format(canvas->scratch, "%s%*s%s", rim, field,
                                            value_text(layer, value).text, rim);
            canvas_write(canvas, canvas_phrase(canvas, text, HUGE_VAL, lettering),
                         (Spot){middle.x, middle.y - 1e-6}, 0.5);
        }
    }
}

/* One for each cell if the scale's ends lie between cells, and otherwise the `most` there can be.
 */
static size_t document_tiles(const Scale *scale, size_t most) {
    const bool whole =
        fabs(remainder(scale->from + 0.5, 1)) < 1e-6 && fabs(remainder(scale->to + 0.5, 1)) < 1e-6;
    const double cells = fmax(round(fabs(scale->to - scale->from)), 1);
    return whole ? (size_t)fmin(cells, (double)most) : most;
}

void heat_draw(Panel *panel, const HeatLayer *layer) {
    Canvas *canvas = panel->canvas;
    const PlotHeat *heat = &layer->heat;
    const Area area = panel->area;
    Tiles tiles = {.area = area,
                   .columns = (size_t)ceil(area_width(area) / canvas->smallest_tile.x - 1e-6),
                   .rows = (size_t)ceil(area_height(area) / canvas->smallest_tile.y - 1e-6),
                   .diverging = layer->scale.diverging};
    if (!canvas_has_cells(canvas)) {
        tiles.columns = document_tiles(&panel->x, tiles.columns);
        tiles.rows = document_tiles(&panel->y, tiles.rows);
    }
    double *shares = ARENA_ARRAY(canvas->scratch, double, tiles.rows *tiles.columns);
    if (shares == NULL) {
        return;
    }

    const double width = area_width(area) / (double)tiles.columns;
    const double height = area_height(area) / (double)tiles.rows;
    for (size_t row = 0; row < tiles.rows; row++) {
        const double top = area.top + (double)row * height;
        const Span rows = span_between(&panel->y, top, top + height, heat->rows);
        for (size_t column = 0; column < tiles.columns; column++) {
            const double left = area.left + (double)column * width;
            const Span columns = span_between(&panel->x, left, left + width, heat->columns);
            shares[row * tiles.columns + column] = colour_scale_share(
                &layer->scale, shown_value(heat, heat_value_over(heat, rows, columns)));
        }
    }
    tiles.shares = shares;
    canvas->draw->tiles(canvas, &tiles);
    print_values(panel, layer);
}
