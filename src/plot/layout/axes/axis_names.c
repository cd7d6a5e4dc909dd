#include "axis_names.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

enum {
    MOST_MEASURED = 200,
    MOST_WRAPPED_LINES = 3,
};

/* The least distances between names in a document, in lines. */
static const double DOCUMENT_ROW = 0.72;
static const double DOCUMENT_COLUMN = 0.75;

/* In characters. A name is wrapped no narrower than the first, and cut rather than keep other
 * columns out by taking more than the second. */
static const double NARROWEST_WRAP = 6;
static const double WIDEST_CLAIM = 12;

static const double LINES_FOR_WRAPPED_LINE = 8;

double axis_names_width(Canvas *canvas, const PlotAxis *axis) {
    double widest = 0;
    for (size_t index = 0; index < axis->name_count;
         index += size_blocks(axis->name_count, MOST_MEASURED)) {
        widest = fmax(widest, canvas_text_width(canvas, axis->names[index], NAME_LETTERING));
    }
    return widest;
}

bool axis_names_repeat(const Figure *figure) {
    return figure->x.name_count > 0 && figure->y.label == NULL &&
           axes_have_same_names(&figure->x, &figure->y);
}

/* For names such as pca.1 and pca.2, the length of what precedes the numbers; else 0. */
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

static int number_digits(const PlotAxis *axis) {
    return (int)log10((double)axis->name_count) + 1;
}

static size_t most_wrapped_lines(const Panel *panel) {
    const double lines = area_height(panel->box) / panel->canvas->line;
    return size_min(1 + (size_t)(lines / LINES_FOR_WRAPPED_LINE), MOST_WRAPPED_LINES);
}

/* The least width of a column that has its name, or its number, beneath it. */
static double narrowest_column(const Panel *panel) {
    Canvas *canvas = panel->canvas;
    const PlotAxis *axis = &panel->figure->x;
    if (!canvas_has_cells(canvas)) {
        return DOCUMENT_COLUMN * canvas->line;
    }

    const double widest = axis_names_width(canvas, axis) / canvas->character;
    const double wrapped = ceil(widest / (double)most_wrapped_lines(panel));
    const bool numbered = axis_names_repeat(panel->figure) || common_stem(axis) > 0;
    const double least =
        numbered ? number_digits(axis) : fmin(fmax(wrapped, NARROWEST_WRAP), WIDEST_CLAIM);
    return (fmin(least, widest) + 1) * canvas->character;
}

size_t axis_names_fitting_below(const Panel *panel) {
    return panel->figure->x.name_count > 0
               ? (size_t)fmax(area_width(panel->room) / narrowest_column(panel) + 1e-6, 0)
               : 0;
}

size_t axis_names_fitting_beside(const Panel *panel) {
    const Canvas *canvas = panel->canvas;
    const double row = canvas->line * (canvas_has_cells(canvas) ? 1 : DOCUMENT_ROW);
    return (size_t)fmax(area_height(panel->room) / row + 1e-6, 0);
}

NameLayout axis_names_below(const Panel *panel) {
    Canvas *canvas = panel->canvas;
    const double slot = scale_gain(&panel->x);
    const double widest = axis_names_width(canvas, &panel->figure->x);
    NameLayout layout = {.room = widest, .depth = canvas->line, .lines = 1};

    if (widest + canvas->character <= slot + 1e-6) {
        return layout;
    }
    if (!canvas_has_cells(canvas)) {
        layout.angle = slot >= 1.3 * canvas->line ? M_PI / 4 : M_PI / 2;
        layout.room = fmin(widest, 0.3 * area_height(panel->box));
        layout.depth = layout.room * sin(layout.angle) + canvas->line / 2;
        return layout;
    }

    layout.room = fmax(slot - canvas->character, canvas->character);
    layout.numbered = axis_names_repeat(panel->figure);
    layout.stem = common_stem(&panel->figure->x);
    if (!layout.numbered && layout.stem == 0) {
        layout.lines =
            size_min((size_t)ceil(widest / layout.room - 1e-6), most_wrapped_lines(panel));
        layout.depth = (double)layout.lines * canvas->line;
    }
    return layout;
}

const char *axis_name_line(Canvas *canvas, const NameLayout *layout, size_t line,
                           const char **rest) {
    const char *start = *rest;
    if (line + 1 == layout->lines) {
        return start;
    }

    /* It breaks between words if the lines that are left hold the rest, and else anywhere. */
    const size_t width = (size_t)(layout->room / canvas->character + 1e-6);
    const size_t later = width * (layout->lines - line - 1);
    const char *end = start;
    const char *word = NULL;
    for (size_t used = 0; *end != '\0';) {
        const char *next = end;
        used += text_character_width(text_next_safe(&next, canvas->ascii));
        if (used > width) {
            break;
        }
        word = strchr(" ._-", *end) != NULL && text_width(next) <= later ? next : word;
        end = next;
    }
    *rest = *end != '\0' && word != NULL ? word : end;
    return arena_slice(canvas->scratch, start, (size_t)(*rest - start));
}

double axis_side_room(const Panel *panel) {
    return panel->side_room > 0
               ? panel->side_room
               : canvas_floor_x(panel->canvas, AXIS_SIDE_SHARE * area_width(panel->box));
}

SideNames axis_names_beside(const Panel *panel) {
    Canvas *canvas = panel->canvas;
    const PlotAxis *axis = &panel->figure->y;
    SideNames names = {.width = axis_names_width(canvas, axis)};

    if (panel->figure->x.name_count > 0 && axis_names_below(panel).numbered) {
        names.numbered = true;
        names.width += (number_digits(axis) + 1) * canvas->character;
    }
    names.width = fmin(names.width, axis_side_room(panel));
    return names;
}

const char *axis_name_beside(const Panel *panel, const SideNames *names, size_t index) {
    Canvas *canvas = panel->canvas;
    const PlotAxis *axis = &panel->figure->y;
    if (!names->numbered) {
        return axis->names[index];
    }
    const int digits = number_digits(axis);
    const double room = names->width - (digits + 1) * canvas->character;
    const Phrase name = canvas_phrase(canvas, axis->names[index], room, NAME_LETTERING);
    return arena_format(canvas->scratch, "%s %*zu", name.text, digits, index + 1);
}
