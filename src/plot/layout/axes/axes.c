/* The lines, ticks, names and labels around a panel. */
#include "axis_names.h"

static const Lettering LABEL_LETTERING = {.ink = INK_TEXT};

/* In lines and characters. */
static const double LOWEST_WITH_AXES = 3;
static const double NARROWEST_WITH_AXES = 12;
static const double LOWEST_WITH_LABELS = 6;
static const double NARROWEST_WITH_NUMBERS = 18; /* beside a cloud among other panels */
static const double SHORTEST_MARGIN_LABEL = 10;
static const double SCARCE_LINES = 8;
static const double TERSE_LINES = 12;
static const double AMPLE_LINES = 14;
static const double DOCUMENT_GAP = 5; /* points from an axis to its text */

static bool has_axes(const Panel *panel) {
    const Canvas *canvas = panel->canvas;
    return !figure_is_spatial(panel->figure) &&
           (panel->in_grid || (area_height(panel->box) >= LOWEST_WITH_AXES * canvas->line &&
                               area_width(panel->box) >= NARROWEST_WITH_AXES * canvas->character));
}

static bool has_labels(const Panel *panel) {
    const double lines = area_height(panel->box) / panel->canvas->line;
    const bool narrow = area_width(panel->box) < NARROWEST_WITH_NUMBERS * panel->canvas->character;
    return panel->in_grid || lines >= (narrow ? SCARCE_LINES : LOWEST_WITH_LABELS);
}

static bool is_list(const Figure *figure) {
    return figure->y.name_count > 0 && figure->y.bands == NULL;
}

bool axes_are_terse(const Canvas *canvas, const Figure *figure, Area box) {
    const double lines = area_height(box) / canvas->line;
    const double names = is_list(figure) ? (double)figure->y.name_count : 0;
    const double wanted =
        names > 0 ? fmax(names + 3, fmin(2 * names + 2, TERSE_LINES)) : TERSE_LINES;
    return canvas_has_cells(canvas) && lines <= wanted;
}

bool axes_label_fits_margin(Canvas *canvas, const Figure *figure, Area box) {
    const double margin =
        fmin(axis_names_width(canvas, &figure->y), AXIS_SIDE_SHARE * area_width(box));
    const bool has_line_to_spare =
        area_height(box) / canvas->line >= (double)figure->y.name_count + 2;
    return is_list(figure) && figure->y.label == NULL &&
           margin >= fmin(canvas_text_width(canvas, figure->x.label, LABEL_LETTERING),
                          has_line_to_spare ? HUGE_VAL : SHORTEST_MARGIN_LABEL * canvas->character);
}

typedef enum LabelPlace {
    LABEL_NOWHERE,
    LABEL_BELOW,
    LABEL_ABOVE, /* on one line with the y label */
    LABEL_IN_MARGIN,
} LabelPlace;

/* Where lines are scarce, the x label shares one; if they are very scarce, even cut short. */
static LabelPlace x_label_place(const Panel *panel) {
    Canvas *canvas = panel->canvas;
    const Figure *figure = panel->figure;
    const bool cells = canvas_has_cells(canvas);
    if (figure->x.label == NULL || figure->x.hidden || !has_labels(panel) ||
        (cells && panel->in_grid)) {
        return LABEL_NOWHERE;
    }
    if (panel->terse && axes_label_fits_margin(canvas, figure, panel->box)) {
        return LABEL_IN_MARGIN;
    }

    const double lines = area_height(panel->box) / canvas->line;
    if (!cells || figure->y.label == NULL || figure->y.hidden || lines >= AMPLE_LINES) {
        return LABEL_BELOW;
    }
    const double width = canvas_text_width(canvas, figure->x.label, LABEL_LETTERING) +
                         canvas_text_width(canvas, figure->y.label, LABEL_LETTERING) +
                         (canvas->ascii ? 8 : 6) * canvas->character;
    return lines < SCARCE_LINES || width <= area_width(panel->box) ? LABEL_ABOVE : LABEL_BELOW;
}

/* A narrow cloud needs its width more than its numbers. */
static bool has_y_numbers(const Panel *panel) {
    return !canvas_has_cells(panel->canvas) || panel->siblings == 1 || panel->in_grid ||
           area_width(panel->box) >= NARROWEST_WITH_NUMBERS * panel->canvas->character ||
           figure_points(panel->figure) == NULL;
}

static bool is_tiled(const Panel *panel) {
    return figure_layer(panel->figure, LAYER_HEAT) != NULL;
}

static double y_text_width(const Panel *panel) {
    Canvas *canvas = panel->canvas;
    const PlotAxis *axis = &panel->figure->y;
    double widest = 0;

    if (axis->name_count > 0) {
        return axis_names_beside(panel).width;
    }
    double ticks[SCALE_MOST_TICKS];
    const size_t count = has_y_numbers(panel) ? scale_ticks(&panel->y, ticks) : 0;
    for (size_t index = 0; index < count; index++) {
        const NumberText text = scale_label(&panel->y, ticks[index]);
        widest = fmax(widest, canvas_text_width(canvas, text.text, NUMBER_LETTERING));
    }
    return fmin(widest, axis_side_room(panel));
}

static double gap_beside(const Canvas *canvas) {
    return canvas_has_cells(canvas) ? canvas->character : DOCUMENT_GAP;
}

static double gap_below(const Panel *panel) {
    if (!canvas_has_cells(panel->canvas)) {
        return DOCUMENT_GAP - 2;
    }
    return is_tiled(panel) || panel->terse ? 0 : panel->canvas->line;
}

static double x_text_depth(const Panel *panel) {
    const PlotAxis *axis = &panel->figure->x;
    if (axis->hidden) {
        return 0;
    }
    return gap_below(panel) +
           (axis->name_count > 0 ? axis_names_below(panel).depth : panel->canvas->line);
}

static bool has_text_above(const Panel *panel) {
    const Figure *figure = panel->figure;
    bool found = canvas_has_cells(panel->canvas) && figure->y.label != NULL && !figure->y.hidden;
    for (size_t index = 0; index < figure->layer_count; index++) {
        const PlotLayer *layer = &figure->layers[index];
        found |= layer->kind == LAYER_RULE && layer->rule.vertical && layer->rule.label != NULL;
    }
    return found && has_labels(panel) && !panel->in_grid;
}

Area axes_margins(const Panel *panel) {
    Canvas *canvas = panel->canvas;
    const Figure *figure = panel->figure;
    const bool cells = canvas_has_cells(canvas);
    Area margins = {0};
    if (!has_axes(panel)) {
        return margins;
    }

    margins.left = figure->y.hidden ? 0 : y_text_width(panel) + gap_beside(canvas);
    if (figure->y.label != NULL && !cells && (panel->in_grid || !figure->y.hidden)) {
        margins.left += 1.35 * canvas->line;
    }
    margins.top = has_text_above(panel) ? canvas->line : 0;
    margins.bottom = x_text_depth(panel);
    if (x_label_place(panel) == LABEL_BELOW) {
        margins.bottom += canvas->line * (cells ? 1 : 1.2);
    }
    return margins;
}

/* A value on the border between two cells belongs to the lower one, where its bar ends. */
static double tick_place(const Scale *scale, double value) {
    return scale_place(scale, value) + (scale->end > scale->start ? -1e-6 : 1e-6);
}

static void draw_y_names(Panel *panel) {
    Canvas *canvas = panel->canvas;
    const PlotAxis *axis = &panel->figure->y;
    const SideNames names = axis_names_beside(panel);
    const double right = panel->area.left - gap_beside(canvas);

    for (size_t index = 0; !panel->bare_y && index < axis->name_count; index++) {
        const double y = scale_place(&panel->y, axis_name_place(axis, index)) - 1e-6;
        const Phrase phrase = canvas_phrase(canvas, axis_name_beside(panel, &names, index),
                                            right - panel->box.left, NAME_LETTERING);
        canvas_write(canvas, phrase, (Spot){right, y}, 1);
    }
}

static void draw_y_ticks(Panel *panel, Spot corner) {
    Canvas *canvas = panel->canvas;
    const double right = panel->area.left - gap_beside(canvas);
    const double spacing = canvas->line * (canvas_has_cells(canvas) ? 0.999 : 0.72);
    double ticks[SCALE_MOST_TICKS];
    const size_t count = scale_ticks(&panel->y, ticks);
    double previous = HUGE_VAL;

    for (size_t index = 0; index < count; index++) {
        const double y = tick_place(&panel->y, ticks[index]);
        const double line = canvas_floor_y(canvas, y);
        if (y < panel->area.top - 1e-3 || y > panel->area.bottom + 1e-3 ||
            fabs(line - previous) < spacing) {
            continue;
        }
        previous = line;

        canvas->draw->tick(canvas, (Spot){corner.x, y}, SIDE_LEFT);
        if (!panel->bare_y) {
            const NumberText number = scale_label(&panel->y, ticks[index]);
            const Phrase phrase =
                canvas_phrase(canvas, number.text, right - panel->box.left, NUMBER_LETTERING);
            canvas_write(canvas, phrase, (Spot){right, y}, 1);
        }
    }
}

/* A number within the axis's line has a space on each side, or a minus sign would be lost in it. */
static void clear_around(Panel *panel, Spot start, double width) {
    Canvas *canvas = panel->canvas;
    const Phrase space = canvas_phrase(canvas, " ", HUGE_VAL, NUMBER_LETTERING);
    if (start.x > panel->area.left) {
        canvas_write(canvas, space, start, 1);
    }
    if (start.x + width < panel->area.right) {
        canvas_write(canvas, space, (Spot){start.x + width, start.y}, 0);
    }
}

/* Centred on x, but within the box; nothing if it would come too near to what is `taken`. */
static void write_below(Panel *panel, Phrase phrase, Spot spot, Range *taken) {
    Canvas *canvas = panel->canvas;
    const bool in_line = panel->terse && spot.y < panel->area.bottom + canvas->line;
    const double centre = canvas_floor_x(canvas, spot.x) + canvas->cell.x / 2;
    double left = canvas_floor_x(canvas, centre - phrase.width / 2);
    left = fmax(fmin(left, panel->box.right - phrase.width),
                in_line ? panel->area.left : panel->box.left);

    const double gap = canvas->character * (canvas_has_cells(canvas) ? 1 : 0.5) - 1e-6;
    if (left >= taken->high + gap || left + phrase.width + gap <= taken->low) {
        canvas_write(canvas, phrase, (Spot){left, spot.y}, 0);
        range_include(taken, left);
        range_include(taken, left + phrase.width);
        if (in_line) {
            clear_around(panel, (Spot){left, spot.y}, phrase.width);
        }
    }
}

static void draw_x_names(Panel *panel) {
    Canvas *canvas = panel->canvas;
    const PlotAxis *axis = &panel->figure->x;
    const NameLayout layout = axis_names_below(panel);
    const double top = panel->area.bottom + gap_below(panel);
    Lettering lettering = NAME_LETTERING;
    lettering.angle = layout.angle;

    for (size_t index = 0; index < axis->name_count; index++) {
        const double x = scale_place(&panel->x, axis_name_place(axis, index));
        const NumberText number = number_grouped(index + 1);
        const char *name = layout.numbered ? number.text : axis->names[index] + layout.stem;

        for (size_t line = 0; line < layout.lines; line++) {
            const Phrase phrase = canvas_phrase(
                canvas, axis_name_line(canvas, &layout, line, &name), layout.room, lettering);
            const double depth = layout.angle > 0 ? 0.25 : (double)line + 0.5;
            canvas_write(canvas, phrase, (Spot){x - 1e-6, top + depth * canvas->line},
                         layout.angle > 0 ? 1 : 0.5);
        }
    }
}

static void draw_x_ticks(Panel *panel, Spot corner) {
    Canvas *canvas = panel->canvas;
    const double middle = panel->area.bottom + gap_below(panel) + canvas->line / 2;
    double ticks[SCALE_MOST_TICKS];
    const size_t count = scale_ticks(&panel->x, ticks);
    Range taken = RANGE_EMPTY;

    /* Outwards from zero, which is thus never crowded out. */
    size_t negatives = 0;
    while (negatives < count && ticks[negatives] < 0) {
        negatives++;
    }
    for (size_t place = 0; place < count; place++) {
        const double value =
            ticks[place < count - negatives ? negatives + place : count - 1 - place];
        const double x = tick_place(&panel->x, value);
        if (!panel->terse) {
            canvas->draw->tick(canvas, (Spot){x, corner.y}, SIDE_BOTTOM);
        }
        if (!panel->bare_x) {
            const NumberText text = scale_label(&panel->x, value);
            const Phrase phrase =
                canvas_phrase(canvas, text.text, area_width(panel->box), NUMBER_LETTERING);
            write_below(panel, phrase, (Spot){x, middle}, &taken);
        }
    }
}

static void draw_y_label(Panel *panel, const char *label) {
    Canvas *canvas = panel->canvas;
    const Area area = panel->area;
    if (!canvas_has_cells(canvas)) {
        const Lettering upright = {.ink = INK_TEXT, .small = panel->in_grid, .angle = M_PI / 2};
        const Spot spot = {panel->box.left + canvas->line / 2, (area.top + area.bottom) / 2};
        canvas_write(canvas, canvas_phrase(canvas, label, area_height(panel->box), upright), spot,
                     0.5);
        return;
    }

    const char *x_label = panel->figure->x.label;
    const double width = area_width(panel->box);
    const Spot start = {panel->box.left, area.top - canvas->line / 2};
    double room = width;
    if (x_label_place(panel) == LABEL_ABOVE) {
        const char *arrow = panel->y.from < panel->y.to ? "↑" : "↓";
        label = arena_format(canvas->scratch, "%s %s", canvas->ascii ? "y:" : arrow, label);
        x_label = arena_format(canvas->scratch, canvas->ascii ? "x: %s" : "→ %s", x_label);
        const double wanted =
            canvas_text_width(canvas, label, LABEL_LETTERING) + 2 * canvas->character;
        const Phrase across =
            canvas_heading(canvas, x_label, fmax(width - wanted, width / 2), LABEL_LETTERING);
        room -= across.width + 2 * canvas->character;
        const double left = fmin(fmax(area.right - across.width, start.x + wanted),
                                 panel->box.right - across.width);
        labels_put(&panel->labels, across, &(Spot){left, start.y}, 1);
    }
    labels_put(&panel->labels, canvas_heading(canvas, label, room, LABEL_LETTERING), &start, 1);
}

static void draw_labels(Panel *panel) {
    Canvas *canvas = panel->canvas;
    const Figure *figure = panel->figure;
    const bool cells = canvas_has_cells(canvas);

    if (figure->y.label != NULL && !panel->bare_y &&
        (panel->in_grid ? !cells : !figure->y.hidden)) {
        draw_y_label(panel, figure->y.label);
    }

    const LabelPlace place = panel->bare_x ? LABEL_NOWHERE : x_label_place(panel);
    if (place == LABEL_IN_MARGIN) {
        const Spot end = {panel->area.left - canvas->character,
                          panel->area.bottom + canvas->line / 2};
        canvas_write(
            canvas,
            canvas_heading(canvas, figure->x.label, end.x - panel->box.left, LABEL_LETTERING), end,
            1);
    } else if (place == LABEL_BELOW) {
        const Lettering lettering = {.ink = INK_TEXT, .small = panel->in_grid};
        const Phrase phrase =
            canvas_heading(canvas, figure->x.label,
                           area_width(panel->in_grid ? panel->area : panel->box), lettering);
        const Spot spot = {(panel->area.left + panel->area.right) / 2,
                           panel->area.bottom + x_text_depth(panel) +
                               canvas->line * (cells ? 0.5 : 0.7)};
        write_below(panel, phrase, spot, &RANGE_EMPTY);
    }
}

void axes_draw(Panel *panel) {
    Canvas *canvas = panel->canvas;
    const Figure *figure = panel->figure;
    const Area area = panel->area;
    if (!has_axes(panel)) {
        return;
    }

    /* On cells the lines run through the middle of the cells just outside the area. */
    const Spot half = {canvas->cell.x / 2, canvas->cell.y / 2};
    const Spot corner = {area.left - half.x, area.bottom + half.y};
    const bool y_line = !figure->y.hidden && figure->y.name_count == 0 && !is_tiled(panel);
    const Stroke stroke = {.ink = INK_MUTED};

    if (y_line) {
        const double end = figure->x.hidden ? area.bottom - half.y : corner.y;
        canvas->draw->rail(canvas, (Spot){corner.x, area.top + half.y}, (Spot){corner.x, end},
                           stroke);
    }
    /* Between numbers, a line of hyphens would read as minus signs; and any line joins up names. */
    const bool only_text =
        panel->terse && (canvas->ascii || figure->x.name_count > 0) && !panel->bare_x;
    if (!figure->x.hidden && !is_tiled(panel) && !only_text) {
        const Spot start = {y_line ? corner.x : area.left + half.x, corner.y};
        canvas->draw->rail(canvas, start, (Spot){area.right - half.x, corner.y}, stroke);
    }
    if (!figure->y.hidden && figure->y.name_count > 0) {
        draw_y_names(panel);
    } else if (!figure->y.hidden && has_y_numbers(panel) && !(panel->terse && panel->bare_y)) {
        draw_y_ticks(panel, corner);
    }
    if (!figure->x.hidden && figure->x.name_count == 0) {
        draw_x_ticks(panel, corner);
    } else if (!figure->x.hidden && !panel->bare_x) {
        draw_x_names(panel);
    }

    if (has_text_above(panel)) {
        panel->labels.bounds =
            (Area){panel->box.left, panel->box.top, panel->box.right, area.bottom};
    }
    if (has_labels(panel)) {
        draw_labels(panel);
    }
    panel->labels.bounds.left = area.left;
    panel->labels.bounds.right = area.right;
}
