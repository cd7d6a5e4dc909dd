/* Drawing a panel's marks. Their labels follow in marks_label.c. */
#include "../layout/panel.h"

#include "base/macros.h"

enum {
    MOST_DOTTED = 60,
    AVOIDED_SAMPLE = 300
};

static const double SHORTEST_PARTED =
    24; /* characters for bars, where one more or less is little */
static const double BOX_THICKNESS = 0.56; /* of the space between categories */

static Area area_between(Spot first, Spot second) {
    return (Area){fmin(first.x, second.x), fmin(first.y, second.y), fmax(first.x, second.x),
                  fmax(first.y, second.y)};
}

static void draw_cloud(Panel *panel, const CloudLayer *layer) {
    const PlotPoints *points = &layer->points;
    const Cloud cloud = {.layer = layer,
                         .projection = panel->projection,
                         .area = panel->area,
                         .marks = points->rows != NULL ? panel->viewport->marks : NULL,
                         .mark_count = panel->viewport->mark_count,
                         .panels = panel->siblings,
                         .overlaid = panel->figure->stepped ||
                                     figure_layer(panel->figure, LAYER_LINE) != NULL ||
                                     figure_layer(panel->figure, LAYER_SEGMENT) != NULL};
    panel->canvas->draw->cloud(panel->canvas, &cloud);

    for (size_t index = 0; index < points->count;
         index += size_blocks(points->count, AVOIDED_SAMPLE)) {
        const Spot spot = projection_point(&panel->projection, points, index);
        if (area_holds(panel->area, spot)) {
            const bool named = points->labels != NULL || points->rows == NULL;
            labels_avoid_spot(&panel->labels, spot, named && points->count <= AVOIDED_SAMPLE);
        }
    }
}

static void draw_marker(Panel *panel, const PlotMarker *marker) {
    const Spot spot = projection_place(&panel->projection, marker->x, marker->y, marker->z);
    if (area_holds(panel->area, spot)) {
        panel->canvas->draw->symbol(panel->canvas, spot,
                                    canvas_symbol_for(marker->group, marker->ink, EMPHASIS_MARKER));
        labels_avoid_spot(&panel->labels, spot, true);
    }
}

static Spot vertex_place(const Panel *panel, const PlotLine *line, size_t index) {
    return panel_place(panel, line->x.values[index], line->y.values[index]);
}

/* Close together, symbols would hide the line's shape. Down a list each has a line to itself. */
static bool has_symbols(const Panel *panel, const PlotLine *line) {
    const double spacing = panel->canvas->character * (canvas_has_cells(panel->canvas) ? 2.5 : 1.5);
    if (!line->dotted || panel->figure->x.name_count + panel->figure->y.name_count > 0) {
        return line->dotted;
    }
    return line->count <= MOST_DOTTED &&
           (line->closed || area_width(panel->area) >= (double)line->count * spacing);
}

/* A symbol sits in the middle of its cell, and its line should run through it. */
static Spot symbol_place(const Canvas *canvas, Spot spot) {
    return (Spot){canvas_floor_x(canvas, spot.x) + canvas->cell.x / 2,
                  canvas_floor_y(canvas, spot.y) + canvas->cell.y / 2};
}

/* Vertices too close to tell apart are skipped, and a missing one breaks the line. */
static void draw_line(Panel *panel, const PlotLine *line) {
    Canvas *canvas = panel->canvas;
    const Stroke stroke = {.ink = line->ink,
                           .weight = line->weight,
                           .dashed = line->dashed,
                           .tinted = line->closed && line->group > 0};
    const size_t total = line->count + (line->closed && line->count > 0);
    const bool symbols = has_symbols(panel, line);
    Spot *spots = NULL;
    size_t count = 0;

    for (size_t index = 0; index < total; index++) {
        const Spot exact = vertex_place(panel, line, index < line->count ? index : 0);
        const Spot spot = symbols ? symbol_place(canvas, exact) : exact;
        if (isnan(spot.x + spot.y)) {
            canvas->draw->path(canvas, spots, count, stroke);
            count = 0;
        } else if (count == 0 || index + 1 == total ||
                   fabs(spot.x - spots[count - 1].x) + fabs(spot.y - spots[count - 1].y) > 0.5) {
            ARENA_APPEND(canvas->scratch, spots, count, spot);
        }
    }
    canvas->draw->path(canvas, spots, count, stroke);

    for (size_t index = 0; line->ink != INK_FAINT && index < count;
         index += size_blocks(count, 100)) {
        labels_avoid_spot(&panel->labels, spots[index], false);
    }

    for (size_t index = 0; symbols && index < line->count; index++) {
        const Spot spot = vertex_place(panel, line, index);
        if (area_holds(panel->area, spot)) {
            canvas->draw->symbol(canvas, spot,
                                 canvas_symbol_for(line->group, line->ink, EMPHASIS_NONE));
            labels_avoid_spot(&panel->labels, spot, true);
        }
    }
}

static void draw_segment(Panel *panel, const PlotSegment *segment) {
    const Spot ends[] = {panel_place(panel, segment->x0, segment->y0),
                         panel_place(panel, segment->x1, segment->y1)};
    const Stroke stroke = {segment->ink, segment->weight, segment->dashed, segment->arrow, false};
    panel->canvas->draw->path(panel->canvas, ends, 2, stroke);
    if (segment->arrow) {
        labels_avoid_spot(&panel->labels, ends[1], true);
    }

    /* Labels stand at the ends of segments, and should not lie along them. */
    const Spot way = {ends[1].x - ends[0].x, ends[1].y - ends[0].y};
    const double stride = 1.5 * panel->canvas->character / fmax(hypot(way.x, way.y), 1);
    for (int step = -3; step <= 3 && (segment->weight == 0 || segment->weight > 0.25); step++) {
        const double share = step < 0 ? 1 + step * stride : step * stride;
        if (step != 0 && share > 0 && share < 1) {
            labels_avoid_spot(&panel->labels,
                              (Spot){ends[0].x + share * way.x, ends[0].y + share * way.y}, false);
        }
    }
}

static void draw_branch(Panel *panel, const PlotSegment *branch) {
    Canvas *canvas = panel->canvas;
    const Spot from = panel_place(panel, branch->x0, branch->y0);
    const Spot to = panel_place(panel, branch->x1, branch->y1);

    if (canvas_floor_x(canvas, from.x) == canvas_floor_x(canvas, to.x) && from.y == to.y) {
        return;
    }
    if (!branch->dashed || canvas_has_cells(canvas)) {
        canvas->draw->rail(canvas, from, to,
                           (Stroke){.ink = branch->ink, .weight = branch->dashed});
        return;
    }
    const double half = 0.36 * scale_gain(&panel->y);
    const Spot wedge[] = {to, {from.x, from.y - half}, {from.x, from.y + half}, to};
    canvas->draw->path(canvas, wedge, COUNT_OF(wedge),
                       (Stroke){.ink = branch->ink, .weight = 0.15, .tinted = true});
}

bool bar_is_parted(const Panel *panel, const PlotBar *bar) {
    const Canvas *canvas = panel->canvas;
    return canvas_has_cells(canvas) && bar->horizontal && !bar->slice &&
           scale_gain(&panel->y) < 1.5 * canvas->line &&
           area_width(panel->area) >= SHORTEST_PARTED * canvas->character;
}

static void draw_bar(Panel *panel, const PlotBar *bar) {
    const Spot base = panel_place(panel, bar->x0, bar->y0);
    const Spot end = panel_place(panel, bar->x1, bar->y1);
    const Side level_base = base.x <= end.x ? SIDE_LEFT : SIDE_RIGHT;
    const Side upright_base = base.y >= end.y ? SIDE_BOTTOM : SIDE_TOP;
    const Fill fill = {
        .ink = bar->ink,
        .base = bar->horizontal ? level_base : upright_base,
        .group = bar->group,
        .stacked = (bar->horizontal ? bar->x0 : bar->y0) != 0,
        .fine = bar->slice && (!panel->canvas->colourless || panel->figure->y.name_count > 0),
        .patterned = panel->figure->key_count > 1 && panel->figure->y.name_count == 0,
        .parted = bar_is_parted(panel, bar)};
    panel->canvas->draw->bar(panel->canvas, area_between(base, end), fill);
    labels_avoid(&panel->labels, area_between(base, end), false);
}

/* The spot at `value` along an interval, and `offset` canvas units to its side. */
static Spot interval_place(const Panel *panel, const PlotInterval *interval, double value,
                           double offset) {
    if (interval->horizontal) {
        return (Spot){scale_place(&panel->x, value), scale_place(&panel->y, interval->at) + offset};
    }
    return (Spot){scale_place(&panel->x, interval->at) + offset, scale_place(&panel->y, value)};
}

static void draw_along(Panel *panel, const PlotInterval *interval, double from, double to,
                       double offset) {
    panel->canvas->draw->rail(panel->canvas, interval_place(panel, interval, from, offset),
                              interval_place(panel, interval, to, offset),
                              (Stroke){.ink = interval->ink});
}

static void draw_across(Panel *panel, const PlotInterval *interval, double value, double half,
                        Stroke stroke) {
    panel->canvas->draw->rail(panel->canvas, interval_place(panel, interval, value, -half),
                              interval_place(panel, interval, value, half), stroke);
}

static void draw_box(Panel *panel, const PlotInterval *box) {
    Canvas *canvas = panel->canvas;
    const double half =
        fmin(BOX_THICKNESS / 2 * scale_gain(box->horizontal ? &panel->y : &panel->x),
             1.2 * canvas->line);
    const Spot first = interval_place(panel, box, box->box_low, -half);
    const Spot second = interval_place(panel, box, box->box_high, half);
    const Stroke stroke = {.ink = box->ink, .weight = 0.25, .tinted = true};

    draw_along(panel, box, box->low, box->box_low, 0);
    draw_along(panel, box, box->box_high, box->high, 0);

    if (!canvas_has_cells(canvas)) {
        const Spot outline[] = {first, {second.x, first.y}, second, {first.x, second.y}, first};
        canvas->draw->path(canvas, outline, COUNT_OF(outline), stroke);
        draw_across(panel, box, box->middle, half, (Stroke){.ink = box->ink, .weight = 1});
    } else if (half >= canvas->line) {
        draw_along(panel, box, box->box_low, box->box_high, -half);
        draw_along(panel, box, box->box_low, box->box_high, half);
        draw_across(panel, box, box->box_low, half, stroke);
        draw_across(panel, box, box->box_high, half, stroke);
        draw_across(panel, box, box->middle, half, stroke);
    } else {
        /* With a single line for it, the box is solid and the median a notch in it. */
        Area solid = area_between(interval_place(panel, box, box->box_low, 0),
                                  interval_place(panel, box, box->box_high, 0));
        solid = (Area){canvas_floor_x(canvas, solid.left), canvas_floor_y(canvas, solid.top),
                       canvas_floor_x(canvas, solid.right) + canvas->cell.x,
                       canvas_floor_y(canvas, solid.bottom) + canvas->cell.y};
        canvas->draw->bar(canvas, solid, (Fill){.ink = box->ink});
        draw_across(panel, box, box->middle, 0.1, (Stroke){.ink = INK_TEXT, .weight = 1});
    }
}

static void draw_interval(Panel *panel, const PlotInterval *interval) {
    Canvas *canvas = panel->canvas;
    const double cap = canvas_has_cells(canvas) ? 0.1 : canvas->line / 4;
    draw_across(panel, interval, interval->low, cap, (Stroke){.ink = interval->ink});
    draw_across(panel, interval, interval->high, cap, (Stroke){.ink = interval->ink});
    if (interval->boxed) {
        draw_box(panel, interval);
        return;
    }

    draw_along(panel, interval, interval->low, interval->high, 0);
    const Spot middle = interval_place(panel, interval, interval->middle, 0);
    if (area_holds(panel->area, middle)) {
        canvas->draw->symbol(canvas, middle, (Symbol){1, interval->ink, EMPHASIS_NONE});
    }
}

static void draw_rule(Panel *panel, const PlotRule *rule) {
    const Area area = panel->area;
    const Spot spot = panel_place(panel, rule->at, rule->at);
    const Spot from = rule->vertical ? (Spot){spot.x, area.top} : (Spot){area.left, spot.y};
    const Spot to = rule->vertical ? (Spot){spot.x, area.bottom} : (Spot){area.right, spot.y};
    panel->canvas->draw->rail(panel->canvas, from, to, (Stroke){.ink = rule->ink, .dashed = true});
}

static void draw_layer(Panel *panel, const PlotLayer *layer) {
    switch (layer->kind) {
    case LAYER_CLOUD:
        draw_cloud(panel, layer->cloud);
        break;
    case LAYER_MARKER:
        draw_marker(panel, &layer->marker);
        break;
    case LAYER_LINE:
        draw_line(panel, &layer->line);
        break;
    case LAYER_SEGMENT:
        draw_segment(panel, &layer->segment);
        break;
    case LAYER_BRANCH:
        draw_branch(panel, &layer->segment);
        break;
    case LAYER_BAR:
        draw_bar(panel, &layer->bar);
        break;
    case LAYER_INTERVAL:
        draw_interval(panel, &layer->interval);
        break;
    case LAYER_RULE:
        draw_rule(panel, &layer->rule);
        break;
    case LAYER_HEAT:
        heat_draw(panel, &layer->heat);
        break;
    case LAYER_BARS:
    case LAYER_TEXT:
    case LAYER_TREE:
    case LAYER_RADAR:
        break;
    }
}

void marks_draw(Panel *panel) {
    Canvas *canvas = panel->canvas;
    const Figure *figure = panel->figure;
    const bool spatial = figure_is_spatial(figure);

    canvas->draw->clip(canvas, panel->area);
    if (spatial) {
        cube_draw(panel);
    }
    for (size_t index = 0; index < figure->layer_count; index++) {
        const PlotLayer *layer = &figure->layers[index];
        if (!spatial || layer->kind == LAYER_CLOUD || layer->kind == LAYER_MARKER) {
            draw_layer(panel, layer);
        }
    }
    canvas->draw->clip(canvas, canvas->whole);
}
