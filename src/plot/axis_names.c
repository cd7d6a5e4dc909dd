#include "axis_names.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

enum {
    MOST_MEASURED = 200
};

double axis_names_width(Canvas *canvas, const PlotAxis *axis) {
    double widest = 0;
    for (size_t index = 0; index < axis->name_count;
         index += size_blocks(axis->name_count, MOST_MEASURED)) {
        widest = fmax(widest, canvas_text_width(canvas, axis->names[index], NAME_LETTERING));
    }
    return widest;
}

static bool names_repeat(const Figure *figure) {
    bool same = figure->x.name_count == figure->y.name_count;
    for (size_t index = 0; same && index < figure->x.name_count; index++) {
        same = text_equal(figure->x.names[index], figure->y.names[index]);
    }
    return same;
}

/* For names that run as in pca.1, pca.2 ..., the length of what precedes the numbers; else 0. */
static size_t common_stem(const PlotAxis *axis) {
    const char *stop = strrchr(axis->names[0], '.');
    const size_t length = stop != NULL ? (size_t)(stop + 1 - axis->names[0]) : 0;
    for (size_t index = 0; index < axis->name_count; index++) {
        const char *name = axis->names[index];
        if (strncmp(name, axis->names[0], length) != 0 ||
            !text_equal(name + length, number_grouped(index + 1).text)) {
            return 0;
        }
    }
    return length;
}

/* The stride at which items `slot` apart are at least `room` apart. */
static size_t stride_for(double room, double slot) {
    return room <= slot + 1e-6 ? 1 : (size_t)fmin(ceil(room / slot - 1e-6), 1e9);
}

NameLayout axis_names_below(const Panel *panel) {
    Canvas *canvas = panel->canvas;
    const double slot = scale_gain(&panel->x);
    const double widest = axis_names_width(canvas, &panel->figure->x);
    const double wanted = widest + canvas->character;
    NameLayout layout = {.room = widest, .depth = canvas->line, .lines = 1, .stride = 1};

    if (wanted <= slot + 1e-6) {
        return layout;
    }
    if (!canvas_has_cells(canvas)) {
        layout.angle = slot >= 1.3 * canvas->line ? M_PI / 4 : M_PI / 2;
        layout.room = fmin(widest, 0.3 * area_height(panel->box));
        layout.depth = layout.room * sin(layout.angle) + canvas->line / 2;
        layout.stride = stride_for(0.75 * canvas->line, slot);
        return layout;
    }
    layout.numbered = names_repeat(panel->figure) && scale_gain(&panel->y) >= canvas->line - 1e-6;
    layout.stem = common_stem(&panel->figure->x);
    if (layout.numbered || layout.stem > 0) {
        layout.stride =
            stride_for((panel->figure->x.name_count < 10 ? 1 : 3) * canvas->character, slot);
        return layout;
    }

    const double spare_lines = fmax(floor(area_height(panel->box) / canvas->line / 6), 1);
    layout.lines =
        size_min(stride_for(wanted, slot), size_min((size_t)spare_lines, MOST_STAGGERED));
    layout.stride = stride_for(fmin(wanted, 5 * canvas->character), slot * (double)layout.lines);
    if (layout.stride >
        1) { /* since not all can be shown, a few whole ones on one line serve best */
        layout.lines = 1;
        layout.stride = stride_for(fmin(wanted, 12 * canvas->character), slot);
    }
    layout.depth = (double)layout.lines * canvas->line;
    layout.room = slot * (double)(layout.lines * layout.stride) - canvas->character;
    return layout;
}

double axis_side_room(const Panel *panel) {
    return panel->side_room > 0
               ? panel->side_room
               : canvas_floor_x(panel->canvas, AXIS_SIDE_SHARE * area_width(panel->box));
}

static const char *joined_names(const Panel *panel, size_t first, double width) {
    Canvas *canvas = panel->canvas;
    const PlotAxis *axis = &panel->figure->y;
    const double line = canvas_floor_y(canvas, scale_place(&panel->y, (double)first) - 1e-6);
    size_t last = first;
    while (last + 1 < axis->name_count &&
           canvas_floor_y(canvas, scale_place(&panel->y, (double)last + 1) - 1e-6) == line) {
        last++;
    }
    if (last == first) {
        return axis->names[first];
    }

    /* The longer name gives way first. */
    const double room = width - canvas->character;
    const double left = room - canvas_text_width(canvas, axis->names[last], NAME_LETTERING);
    const Phrase upper =
        canvas_phrase(canvas, axis->names[first], fmax(left, room / 2), NAME_LETTERING);
    const Phrase lower =
        canvas_phrase(canvas, axis->names[last], room - upper.width, NAME_LETTERING);
    return arena_format(canvas->scratch, "%s%c%s", upper.text, last == first + 1 ? ',' : ':',
                        lower.text);
}

static int number_digits(const PlotAxis *axis) {
    return (int)log10((double)axis->name_count) + 1;
}

SideNames axis_names_beside(const Panel *panel, double spacing) {
    Canvas *canvas = panel->canvas;
    const PlotAxis *axis = &panel->figure->y;
    const double slot = scale_gain(&panel->y);
    const double widest = axis_names_width(canvas, axis);
    const double pair = 2 * widest + canvas->character;
    SideNames names = {.width = widest, .stride = 1};

    /* Two to a line, even names that are cut short say more than every other name would. */
    if (axis->places == NULL && slot < canvas->cell.y - 1e-6 &&
        (pair <= 0.7 * axis_side_room(panel) || slot >= canvas->cell.y / 2 - 1e-6)) {
        const double usual = axis_side_room(panel);
        const double tiles = (2 * (double)panel->figure->x.name_count + 1) * canvas->character;
        const double room = panel->in_grid
                                ? usual
                                : fmax(usual, fmin(1.35 * usual, area_width(panel->box) - tiles));
        return (SideNames){fmin(pair, canvas_floor_x(canvas, room)), 1, .joined = true};
    }
    if (panel->figure->x.name_count > 0 && axis_names_below(panel).numbered) {
        names.numbered = true;
        names.width += (number_digits(axis) + 1) * canvas->character;
    } else if (axis->places == NULL) {
        names.stride = stride_for(spacing, slot);
    }
    names.width = fmin(names.width, axis_side_room(panel));
    return names;
}

const char *axis_name_beside(const Panel *panel, const SideNames *names, size_t index) {
    Canvas *canvas = panel->canvas;
    const PlotAxis *axis = &panel->figure->y;
    if (!names->numbered) {
        return names->joined ? joined_names(panel, index, names->width) : axis->names[index];
    }
    const int digits = number_digits(axis);
    const double room = names->width - (digits + 1) * canvas->character;
    const Phrase name = canvas_phrase(canvas, axis->names[index], room, NAME_LETTERING);
    return arena_format(canvas->scratch, "%s %*zu", name.text, digits, index + 1);
}
