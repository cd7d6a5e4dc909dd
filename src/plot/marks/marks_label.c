/* The text among a panel's marks, from the most needed to the least. */
#include "../layout/panel.h"

#include "base/macros.h"

enum {
    MOST_CANDIDATES = 200,
    MOST_OF_A_CROWD = 10
};

static const double MOST_COVERED = 0.2; /* of the area, by the names of points */
static const Spot RIGHTWARDS = {1, 0};

static Phrase phrase_of(const Panel *panel, const char *text, Ink ink) {
    Canvas *canvas = panel->canvas;
    const double width = area_width(panel->area);
    const double room =
        fmin(fmax(width / 3, fmin(width / 2, 14 * canvas->character)), 28 * canvas->character);
    return canvas_phrase(canvas, text, room,
                         (Lettering){.ink = ink, .small = true, .haloed = ink != INK_MUTED});
}

static void label_spot(Panel *panel, Spot spot, const char *text, Ink ink, Spot direction) {
    if (text != NULL && area_holds(panel->area, spot)) {
        labels_put_beside(&panel->labels, phrase_of(panel, text, ink), spot, direction, false);
    }
}

static void label_rule(Panel *panel, const PlotRule *rule) {
    const Canvas *canvas = panel->canvas;
    const Area area = panel->area;
    const Phrase phrase =
        canvas_phrase(panel->canvas, rule->label, area_width(area),
                      (Lettering){.ink = rule->ink, .small = true, .haloed = true});
    const Spot spot = panel_place(panel, rule->at, rule->at);
    const double left = area.left + canvas->character;
    const double right = area.right - phrase.width;

    if (rule->vertical && spot.x >= area.left && spot.x <= area.right) {
        const double above = area.top - canvas->line / 2;
        const double inside = area.top + canvas->line / 2;
        const Spot starts[] = {{fmax(fmin(spot.x - phrase.width / 2, right), area.left), above},
                               {spot.x, above},
                               {spot.x + canvas->character, inside},
                               {spot.x - canvas->character - phrase.width, inside}};
        labels_put(&panel->labels, phrase, starts, COUNT_OF(starts));
    } else if (!rule->vertical && spot.y >= area.top && spot.y <= area.bottom) {
        const double rise = canvas->line * (canvas_has_cells(canvas) ? 1 : 0.55);
        const Spot starts[] = {{right, spot.y - rise},
                               {left, spot.y - rise},
                               {(left + right) / 2, spot.y - rise},
                               {right, spot.y + rise},
                               {left, spot.y + rise}};
        labels_put(&panel->labels, phrase, starts, COUNT_OF(starts));
    }
}

static void label_bar(Panel *panel, const PlotBar *bar) {
    const Canvas *canvas = panel->canvas;
    const Spot base = panel_place(panel, bar->x0, bar->y0);
    const Spot end = panel_place(panel, bar->x1, bar->y1);
    Phrase phrase = phrase_of(panel, bar->label, INK_MUTED);
    phrase.lettering.haloed = true;

    if (!bar->horizontal && scale_gain(&panel->x) > phrase.width) {
        const Spot tip = {(base.x + end.x) / 2, end.y + (end.y <= base.y ? 1e-6 : -1e-6)};
        labels_put_beside(&panel->labels, phrase, tip, (Spot){0, end.y <= base.y ? -1 : 1}, true);
    } else if (bar->horizontal && scale_gain(&panel->y) >= 0.8 * canvas->line) {
        const double gap = bar_is_parted(panel, bar) ? 0.5 : 0.9;
        const Spot tip = {end.x + copysign(canvas->cell.x * gap, end.x - base.x),
                          (base.y + end.y) / 2};
        labels_put_beside(&panel->labels, phrase, tip, (Spot){end.x >= base.x ? 1 : -1, 0}, true);
    }
}

/* A spoke's name stays outside the rim, cut to the room that is there. */
static void label_spoke(Panel *panel, const char *name, Spot end, Spot way) {
    Canvas *canvas = panel->canvas;
    const bool upright = fabs(way.x) < 0.1 * fabs(way.y);
    const double room = upright     ? area_width(panel->area) / 2
                        : way.x > 0 ? panel->area.right - end.x - canvas->character
                                    : end.x - panel->area.left - canvas->character;
    const Phrase phrase = canvas_phrase(canvas, name, room, NAME_LETTERING);
    const Spot ways[] = {way, {way.x, 0}, {copysign(1, way.x), copysign(1, way.y)}};

    bool placed = !area_holds(panel->area, end);
    for (size_t index = 0; !placed && index < COUNT_OF(ways); index++) {
        placed = labels_put_beside(&panel->labels, phrase, end, ways[index], true);
    }
}

static void label_layer(Panel *panel, const PlotLayer *layer) {
    if (layer->kind == LAYER_RULE && layer->rule.label != NULL) {
        label_rule(panel, &layer->rule);
    } else if (layer->kind == LAYER_BAR && layer->bar.label != NULL) {
        label_bar(panel, &layer->bar);
    } else if (layer->kind == LAYER_TEXT) {
        const PlotText *text = &layer->text;
        label_spot(panel, panel_place(panel, text->x, text->y), text->text, text->ink, RIGHTWARDS);
    } else if (layer->kind == LAYER_SEGMENT) {
        const PlotSegment *segment = &layer->segment;
        const Spot from = panel_place(panel, segment->x0, segment->y0);
        const Spot to = panel_place(panel, segment->x1, segment->y1);
        const Spot way = {to.x - from.x, to.y - from.y};
        if (segment->ink == INK_FAINT) {
            label_spoke(panel, segment->label, to, way);
        } else {
            label_spot(panel, to, segment->label, segment->ink, way);
        }
    }
}

typedef struct Candidate {
    size_t index;
    double merit;
} Candidate;

/* Keeps the named points in view that most deserve their names: first those of very small groups,
 * such as outliers, and then the farthest from the middle. Returns how many there were in all. */
static size_t find_candidates(const Panel *panel, const CloudLayer *cloud, Candidate *kept) {
    const PlotPoints *points = &cloud->points;
    const Area area = panel->area;
    size_t found = 0;

    for (size_t index = 0; index < points->count; index++) {
        const Spot spot = projection_point(&panel->projection, points, index);
        if (points->labels[index] == NULL || !area_holds(area, spot)) {
            continue;
        }
        const double across = (spot.x - area.left) / area_width(area) - 0.5;
        const double down = (spot.y - area.top) / area_height(area) - 0.5;
        const size_t group = groups_at(&points->groups, index);
        const size_t size = cloud->sizes[group];
        const bool singled_out = group > 0 && size <= MOST_OF_A_CROWD && 5 * size < points->count;
        const Candidate candidate = {index, across * across + down * down +
                                                (singled_out ? 1 + 1 / (double)size : 0)};

        size_t place = size_min(found++, MOST_CANDIDATES);
        for (; place > 0 && kept[place - 1].merit < candidate.merit; place--) {
            kept[place] = kept[place - 1];
        }
        kept[place] = candidate;
    }
    return found;
}

static void label_points(Panel *panel, const CloudLayer *cloud) {
    const PlotPoints *points = &cloud->points;
    Candidate candidates[MOST_CANDIDATES + 1];
    const size_t found = find_candidates(panel, cloud, candidates);
    const size_t tried = found > MOST_CANDIDATES ? MOST_OF_A_CROWD : found;
    double room = MOST_COVERED * area_width(panel->area) * area_height(panel->area);

    for (size_t place = 0; place < tried && room > 0; place++) {
        const size_t index = candidates[place].index;
        const Spot spot = projection_point(&panel->projection, points, index);
        const Phrase phrase =
            phrase_of(panel, points->labels[index], points->rows != NULL ? INK_MUTED : INK_TEXT);
        if (labels_put_beside(&panel->labels, phrase, spot, RIGHTWARDS, false)) {
            room -= phrase.width * panel->canvas->line;
        }
    }
}

void marks_label(Panel *panel) {
    const Figure *figure = panel->figure;
    const bool spatial = figure_is_spatial(figure);
    if (spatial) {
        cube_label(panel);
    }
    for (size_t index = 0; !spatial && index < figure->layer_count; index++) {
        label_layer(panel, &figure->layers[index]);
    }

    panel->labels.bounds = panel->area;
    for (size_t index = 0; index < figure->layer_count; index++) {
        const PlotMarker *marker = &figure->layers[index].marker;
        if (figure->layers[index].kind == LAYER_MARKER) {
            const Spot spot = projection_place(&panel->projection, marker->x, marker->y, marker->z);
            label_spot(panel, spot, marker->label, INK_TEXT, RIGHTWARDS);
        }
    }
    for (size_t index = 0; index < figure->layer_count; index++) {
        const PlotLayer *layer = &figure->layers[index];
        if (layer->kind == LAYER_CLOUD) {
            groups_label(panel, layer->cloud);
        }
        if (layer->kind == LAYER_CLOUD && layer->cloud->points.labels != NULL) {
            label_points(panel, layer->cloud);
        }
    }
}
