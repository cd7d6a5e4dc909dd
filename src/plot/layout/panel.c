/* Choosing a panel's scales. */
#include "axes/axis_names.h"

/* The most that a category takes, in characters and lines. */
static const double WIDEST_TILE = 9;
static const double TALLEST_TILE = 3;
static const double TALLEST_CATEGORY = 4;

static const double LOWEST_EVEN_AXIS = 6; /* lines */

static const double CUBE_REACH = 1.7; /* the cube's corners and their text */
static const double CUBE_MOST_STRETCH = 1.5;

static bool has_categories(const PlotAxis *axis) {
    return axis->name_count > 0 && axis->bands == NULL;
}

/* Leaves room for the labels past the ends of bars. */
static Range with_bar_labels(const Panel *panel, Range range, bool horizontal, double length) {
    const Figure *figure = panel->figure;
    Canvas *canvas = panel->canvas;
    double below = 0;
    double above = 0;

    for (size_t index = 0; index < figure->layer_count; index++) {
        const PlotBar *bar = &figure->layers[index].bar;
        if (figure->layers[index].kind != LAYER_BAR || bar->label == NULL ||
            bar->horizontal != horizontal) {
            continue;
        }
        const double width = canvas_text_width(canvas, bar->label, (Lettering){.small = true});
        const double share = (horizontal ? width + 2 * canvas->character : canvas->line) / length;
        double *end = (horizontal ? bar->x1 < bar->x0 : bar->y1 < bar->y0) ? &below : &above;
        *end = fmax(*end, fmin(share, 0.3));
    }
    const double span = (range.high - range.low) / (1 - below - above);
    return (Range){range.low - below * span, range.high + above * span};
}

static double tick_room(const Panel *panel, Range range, bool horizontal, double length) {
    Canvas *canvas = panel->canvas;
    if (!horizontal) {
        return canvas->line *
               fmin(fmax(length / canvas->line / 7, canvas_has_cells(canvas) ? 2 : 1.6), 2.5);
    }
    const Scale likely = {.step = scale_round_step((range.high - range.low) / 6),
                          .kind = panel->figure->x.kind};
    const Range ends =
        likely.kind == AXIS_NUMBERS ? range : (Range){ceil(range.low), floor(range.high)};
    const double widest =
        fmax(canvas_text_width(canvas, scale_label(&likely, ends.low).text, (Lettering){0}),
             canvas_text_width(canvas, scale_label(&likely, ends.high).text, (Lettering){0}));
    const bool counts = panel->figure->x.whole && range.high - range.low <= 24;
    return fmax(widest + 2 * canvas->character,
                counts ? 0 : fmin(length / 6, 7 * canvas->character));
}

static ScaleRequest request_for(const Panel *panel, bool horizontal) {
    const Figure *figure = panel->figure;
    const PlotAxis *axis = horizontal ? &figure->x : &figure->y;
    const PlotLayer *bar = figure_layer(figure, LAYER_BAR);
    const double length = horizontal ? area_width(panel->area) : area_height(panel->area);

    ScaleRequest request = {
        .start = horizontal ? panel->area.left : panel->area.bottom,
        .end = horizontal ? panel->area.right : panel->area.top,
        .cell = horizontal ? panel->canvas->cell.x : panel->canvas->cell.y,
        .fixed = axis->low < axis->high,
        .grounded = bar != NULL && bar->bar.horizontal == horizontal,
        .slotted = bar != NULL && bar->bar.horizontal != horizontal && axis->whole,
        .cramped = !horizontal && length < LOWEST_EVEN_AXIS * panel->canvas->line,
        .whole = axis->whole,
        .kind = axis->kind,
        .reversed = axis->reversed || (!horizontal && axis->name_count > 0),
    };
    Range range =
        request.fixed ? (Range){axis->low, axis->high} : figure_extent(figure, !horizontal);
    if (!request.fixed && (axis->from_zero || request.grounded)) {
        range_include(&range, 0);
        range.high = range.low == range.high ? 1 : range.high;
    }
    request.range = range_widened(range);
    if (request.grounded && !request.fixed) {
        request.range = with_bar_labels(panel, request.range, horizontal, length);
    }
    request.tick_room = tick_room(panel, request.range, horizontal, length);
    return request;
}

/* The length for each of `count` slots: whole cells where they fit, and at most `most`. */
static double slot_length(double length, size_t count, double cell, double smallest_tile,
                          double most) {
    const double slot = fmin(length / (double)count, most);
    if (cell > 0 && slot >= cell) {
        return floor(slot / cell + 1e-9) * cell;
    }
    return cell > 0 && slot >= smallest_tile ? smallest_tile : slot;
}

/* `slot` apart from the left or the top. Unless they are `tiles`, each is centred on a cell. */
static void fit_slots(Panel *panel, bool horizontal, size_t count, double slot, bool tiles) {
    const Canvas *canvas = panel->canvas;
    const double cell = horizontal ? canvas->cell.x : canvas->cell.y;
    const double needed = slot * (double)count;
    const double length = cell > 0 ? ceil(needed / cell - 1e-9) * cell : needed;
    const bool between_cells = cell > 0 && !tiles && fmod(slot, 2 * cell) == 0;
    const PlotAxis *axis = horizontal ? &panel->figure->x : &panel->figure->y;
    const double first = (double)axis->first - 0.5 - (between_cells ? cell / 2 / slot : 0);
    const double last = first + length / slot;

    Area *area = &panel->area;
    if (horizontal) {
        area->right = area->left + length;
        panel->x = (Scale){area->left, area->right, first, last, 1, {first, last}};
    } else {
        area->bottom = area->top + length;
        panel->y = (Scale){area->bottom, area->top, last, first, 1, {first, last}};
    }
}

static void fit_heat(Panel *panel, const PlotHeat *heat) {
    Canvas *canvas = panel->canvas;
    const PlotAxis *x = &panel->figure->x;
    const bool named = panel->figure->y.name_count > 0;

    /* Columns grow as wide as their names. */
    const double usual =
        named ? WIDEST_TILE * canvas->character * (canvas_has_cells(canvas) ? 1 : 1.5) : HUGE_VAL;
    const double widest = fmax(usual, axis_names_width(canvas, x) + canvas->character);
    const double tallest = named ? TALLEST_TILE * canvas->line : HUGE_VAL;

    double across = slot_length(area_width(panel->area), heat->columns, canvas->cell.x,
                                canvas->smallest_tile.x, widest);
    double down = slot_length(area_height(panel->area), heat->rows, canvas->cell.y,
                              canvas->smallest_tile.y, tallest);
    if (!named && x->name_count == 0 &&
        (heat->rows == heat->columns || panel->figure->equal_aspect)) {
        across = fmin(area_width(panel->area) / (double)heat->columns,
                      area_height(panel->area) / (double)heat->rows);
        down = across;
    }
    fit_slots(panel, true, heat->columns, across, true);
    fit_slots(panel, false, heat->rows, down, true);
}

static void fit_axis(Panel *panel, bool horizontal) {
    const Canvas *canvas = panel->canvas;
    const PlotAxis *axis = horizontal ? &panel->figure->x : &panel->figure->y;
    if (!has_categories(axis)) {
        const ScaleRequest request = request_for(panel, horizontal);
        *(horizontal ? &panel->x : &panel->y) = scale_fit(&request);
        return;
    }

    const double length = horizontal ? area_width(panel->area) : area_height(panel->area);
    const double cell = horizontal ? canvas->cell.x : canvas->cell.y;
    const double most = horizontal || cell == 0 ? HUGE_VAL : TALLEST_CATEGORY * canvas->line;
    const double slot = slot_length(length, axis->name_count, cell, cell, most);
    fit_slots(panel, horizontal, axis->name_count, slot, false);
}

/* The axis with less room to spare limits the gain of the other. */
static void fit_equally(Panel *panel) {
    fit_axis(panel, true);
    fit_axis(panel, false);

    const double stretch = canvas_has_cells(panel->canvas) ? fmax(panel->figure->stretch, 1) : 1;
    const bool wide = scale_gain(&panel->x) > scale_gain(&panel->y);
    Scale *loose = wide ? &panel->x : &panel->y;
    ScaleRequest request = request_for(panel, wide);
    request.gain = stretch * scale_gain(wide ? &panel->y : &panel->x);
    if (request.gain < scale_gain(loose)) {
        *loose = scale_fit(&request);
    }
}

/* The window does not depend on the angles, so the cloud keeps its size as it turns. */
static PlotWindow cube_window(Area area) {
    const double shape = area_width(area) / area_height(area);
    const double wide = CUBE_REACH * fmax(shape / CUBE_MOST_STRETCH, 1.15);
    const double tall = CUBE_REACH * fmax(1 / shape, 1);
    return (PlotWindow){-wide, wide, -tall, tall};
}

static void fit_window(Panel *panel, PlotWindow window) {
    const ScaleRequest across = request_for(panel, true);
    const ScaleRequest up = request_for(panel, false);
    panel->x = scale_exact(&across, window.left, window.right);
    panel->y = scale_exact(&up, window.bottom, window.top);
}

/* Narrows an axis to its zoom, if it has one that can be drawn, and keeps its direction. */
static void apply_zoom(Panel *panel, Area area, bool horizontal) {
    const PlotAxis *axis = horizontal ? &panel->figure->x : &panel->figure->y;
    const double *zoom = axis->zoom;
    Scale *scale = horizontal ? &panel->x : &panel->y;
    if (!axis_is_zoomed(axis)) {
        return;
    }
    *(horizontal ? &panel->area.right : &panel->area.bottom) =
        horizontal ? area.right : area.bottom;

    const ScaleRequest request = request_for(panel, horizontal);
    Range range = range_widened((Range){fmin(zoom[0], zoom[1]), fmax(zoom[0], zoom[1])});

    /* Bars start between two cells, or a short one could seem to point the wrong way. */
    if (request.grounded && request.cell > 0 && range.low < 0 && range.high > 0) {
        const double cell =
            (range.high - range.low) * request.cell / fabs(request.end - request.start);
        const double shift = remainder(range.low, cell);
        range = (Range){range.low - shift, range.high - shift};
    }
    *scale = scale->from < scale->to ? scale_exact(&request, range.low, range.high)
                                     : scale_exact(&request, range.high, range.low);
}

void panel_fit(Panel *panel, Area area) {
    const Figure *figure = panel->figure;
    const PlotLayer *heat = figure_layer(figure, LAYER_HEAT);
    panel->room = area;
    panel->area = area;

    if (figure_is_spatial(figure)) {
        fit_window(panel, cube_window(area));
    } else if (heat != NULL) {
        fit_heat(panel, &heat->heat.heat);
    } else if (figure->equal_aspect && figure->x.name_count + figure->y.name_count == 0) {
        fit_equally(panel);
    } else {
        fit_axis(panel, true);
        fit_axis(panel, false);
    }
    apply_zoom(panel, area, true);
    apply_zoom(panel, area, false);

    panel->projection = projection_make(figure, panel_window(panel), panel->area,
                                        panel->viewport->yaw, panel->viewport->pitch);
    panel->labels = (Labels){.canvas = panel->canvas, .bounds = panel->area};
}
