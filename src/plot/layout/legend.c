#include "legend.h"

#include "axes/scale.h"
#include "base/macros.h"
#include "base/text.h"

#include <stdio.h>

enum {
    MOST_KEYS = 100
};

/* Shares of the width that a legend may take with all its detail, and at the most. */
static const double USUAL_SHARE = 0.22;
static const double GREATEST_SHARE = 0.3;

static const double SHORTEST_NAME = 10; /* characters that a name may be cut to */

/* The widths of a list of keys, each with the gap before it. */
typedef struct KeyColumns {
    double sample;
    double name;
    double size;
    double share;
} KeyColumns;

static NumberText share_text(double share) {
    NumberText text = {"<1%"};
    if (share >= 0.005) {
        snprintf(text.text, sizeof text.text, "%.0f%%", 100 * share);
    }
    return text;
}

/* As a centre is without colour. It then pushes its own name along, and not the others'. */
static bool is_bracketed(const Canvas *canvas, const PlotKey *key) {
    return key->kind == KEY_MARKER && key->group > 0 && canvas->colourless;
}

static double sample_width(const Canvas *canvas, const PlotKey *key) {
    const bool line = key->kind == KEY_LINE || key->kind == KEY_DASHES;
    return canvas->character * (line || is_bracketed(canvas, key) ? 3
                                : canvas_has_cells(canvas)        ? 1
                                                                  : 1.4);
}

static KeyColumns measure_keys(Canvas *canvas, const PlotKey *keys, size_t count,
                               LegendDetail detail) {
    const double gap = canvas->character;
    KeyColumns columns = {0};
    double unsized = 0; /* the name of a key without numbers runs on through their columns */

    for (size_t index = 0; index < size_min(count, MOST_KEYS); index++) {
        const PlotKey *key = &keys[index];
        const double overhang = count > 1 && is_bracketed(canvas, key) ? 2 * gap : 0;
        columns.sample = fmax(columns.sample, sample_width(canvas, key) - overhang);
        double *widest = key->size > 0 ? &columns.name : &unsized;
        *widest =
            fmax(*widest, overhang + gap + canvas_text_width(canvas, key->name, NAME_LETTERING));
        if (key->size > 0 && detail >= LEGEND_SIZES) {
            const double width =
                canvas_text_width(canvas, number_grouped(key->size).text, NUMBER_LETTERING);
            columns.size = fmax(columns.size, 2 * gap + width);
        }
        if (key->size > 0 && detail >= LEGEND_SHARES) {
            const double width =
                canvas_text_width(canvas, share_text(key->share).text, NUMBER_LETTERING);
            columns.share = fmax(columns.share, gap + width);
        }
    }
    columns.name = fmax(columns.name, unsized - columns.size - columns.share);
    return columns;
}

static double total_width(KeyColumns columns) {
    return columns.sample + columns.name + columns.size + columns.share;
}

static void draw_sample(Canvas *canvas, const PlotKey *key, Spot start) {
    const double width = sample_width(canvas, key);
    const Spot middle = {start.x + width / 2, start.y};

    const bool follows_plot =
        canvas->draw->sample != NULL && (key->kind == KEY_SYMBOL || key->kind == KEY_SLICES);
    const Symbol plain = key->ink == INK_NOISE
                             ? (Symbol){0, INK_NOISE, EMPHASIS_NONE}
                             : canvas_symbol_for(key->group, key->ink, EMPHASIS_NONE);
    if (follows_plot && canvas->draw->sample(canvas, middle, plain)) {
        return;
    }

    if (key->kind == KEY_LINE || key->kind == KEY_DASHES) {
        const Spot ends[] = {{start.x + 0.1, start.y}, {start.x + width - 0.1, start.y}};
        canvas->draw->path(canvas, ends, 2,
                           (Stroke){.ink = key->ink, .dashed = key->kind == KEY_DASHES});
    } else if (key->kind == KEY_BAR || key->kind == KEY_SLICES) {
        const double half = canvas_has_cells(canvas) ? canvas->line / 2 : width / 2;
        canvas->draw->bar(canvas, (Area){start.x, start.y - half, start.x + width, start.y + half},
                          (Fill){key->ink, SIDE_BOTTOM, key->group, .patterned = true});
    } else {
        canvas->draw->symbol(canvas, middle,
                             key->kind == KEY_MARKER
                                 ? canvas_symbol_for(key->group, key->ink, EMPHASIS_MARKER)
                                 : plain);
    }
}

static void write_number(Canvas *canvas, const char *text, Spot spot, double anchor) {
    canvas_write(canvas, canvas_phrase(canvas, text, HUGE_VAL, NUMBER_LETTERING), spot, anchor);
}

static void draw_key(Canvas *canvas, const PlotKey *key, KeyColumns columns, Spot start) {
    const double name_room =
        columns.name - canvas->character + (key->size > 0 ? 0 : columns.size + columns.share);
    draw_sample(canvas, key, start);
    canvas_write(
        canvas, canvas_phrase(canvas, key->name, name_room, NAME_LETTERING),
        (Spot){start.x + fmax(columns.sample, sample_width(canvas, key)) + canvas->character,
               start.y},
        0);

    const double end = start.x + total_width(columns);
    if (key->size > 0 && columns.size > 0) {
        write_number(canvas, number_grouped(key->size).text, (Spot){end - columns.share, start.y},
                     1);
    }
    if (key->size > 0 && columns.share > 0) {
        write_number(canvas, share_text(key->share).text, (Spot){end, start.y}, 1);
    }
}

static void draw_rest(Canvas *canvas, size_t count, Spot start, double room) {
    const char *text = arena_format(canvas->scratch, "+%s more", number_grouped(count).text);
    if (canvas_text_width(canvas, text, NUMBER_LETTERING) > room) {
        text = arena_format(canvas->scratch, "+%zu", count);
    }
    canvas_write(canvas, canvas_phrase(canvas, text, room, NUMBER_LETTERING), start, 0);
}

/* Runs the keys along the lines of the legend's area, and returns how many lines they need, or one
 * more than there are. */
static size_t flow_keys(Canvas *canvas, const Legend *legend, bool draw) {
    const Figure *figure = legend->figure;
    const Area area = legend->area;
    const size_t lines = (size_t)lround(area_height(area) / canvas->line);
    size_t line = 0;
    double x = area.left;

    for (size_t index = 0; index < figure->key_count; index++) {
        PlotKey key = figure->keys[index];
        if (key.size > 0 && legend->detail == LEGEND_SIZES) {
            key.name =
                arena_format(canvas->scratch, "%s (%s)", key.name, number_grouped(key.size).text);
        }
        KeyColumns columns = measure_keys(canvas, &key, 1, LEGEND_NAMES);
        columns.name = fmin(columns.name, legend->name_room);
        const double width = total_width(columns);

        if (x + width > area.right + 1e-6 && line + 1 < lines) {
            line++;
            x = area.left;
        }
        const Spot start = {x, area.top + ((double)line + 0.5) * canvas->line};
        const bool more_follow = draw && line + 1 == lines && index + 1 < figure->key_count;
        if (x + width + (more_follow ? 4 * canvas->character : 0) > area.right + 1e-6) {
            if (draw) {
                draw_rest(canvas, figure->key_count - index, start, area.right - x);
            }
            return lines + 1;
        }
        if (draw) {
            draw_key(canvas, &key, columns, start);
        }
        x += width + 2 * canvas->character;
    }
    return line + 1;
}

static void put_beside(const Canvas *canvas, Legend *legend, Area *box, double width) {
    legend->beside = true;
    legend->area = (Area){box->right - width, box->top, box->right, box->bottom};
    box->right -= width + 2 * canvas->character;
}

static void put_below(const Canvas *canvas, Legend *legend, Area *box, size_t lines) {
    const double height = (double)lines * canvas->line;
    legend->area = (Area){box->left, box->bottom - height, box->right, box->bottom};
    box->bottom -= height + (canvas_has_cells(canvas) ? 0 : canvas->line / 3);
}

/* With `whole`, only if no name has to be cut. */
static bool plan_beside(Canvas *canvas, Legend *legend, Area *box, bool whole) {
    const Figure *figure = legend->figure;
    const double usual = canvas_floor_x(canvas, USUAL_SHARE * area_width(*box));
    const double greatest = canvas_floor_x(canvas, GREATEST_SHARE * area_width(*box));

    KeyColumns columns = {0};
    for (int detail = LEGEND_SHARES; detail >= LEGEND_NAMES; detail--) {
        legend->detail = (LegendDetail)detail;
        columns = measure_keys(canvas, figure->keys, figure->key_count, legend->detail);
        if (total_width(columns) <= (detail == LEGEND_SHARES ? usual : (usual + greatest) / 2)) {
            break;
        }
    }
    legend->name_room = fmin(columns.name, greatest - columns.sample);
    if (legend->name_room <
        fmin(columns.name, whole ? HUGE_VAL : SHORTEST_NAME * canvas->character)) {
        return false;
    }
    columns.name = legend->name_room;
    const double title = canvas_text_width(canvas, figure->legend_title, NAME_LETTERING);
    put_beside(canvas, legend, box, fmax(total_width(columns), fmin(title, usual)));
    return true;
}

Legend legend_plan_beside(Canvas *canvas, const Figure *figure, double width, Area *box) {
    Legend legend = {.figure = figure, .detail = LEGEND_SIZES};
    KeyColumns columns = measure_keys(canvas, figure->keys, figure->key_count, legend.detail);
    if (total_width(columns) > width) {
        legend.detail = LEGEND_NAMES;
        columns = measure_keys(canvas, figure->keys, figure->key_count, legend.detail);
    }
    legend.name_room = fmin(columns.name, width - columns.sample);
    put_beside(canvas, &legend, box, width);
    return legend;
}

/* With `whole`, only if every key has room. */
static bool plan_below(Canvas *canvas, Legend *legend, Area *box, bool whole) {
    const size_t most = (size_t)fmin(area_height(*box) / canvas->line / 5, 3);
    Area rest = *box;
    put_below(canvas, legend, &rest, most);

    legend->name_room = canvas_floor_x(canvas, area_width(*box) * (whole ? 0.75 : 0.33));
    legend->detail = LEGEND_SIZES;
    size_t lines = most > 0 ? flow_keys(canvas, legend, false) : 1;
    if (lines > 1) {
        legend->detail = LEGEND_NAMES;
        lines = flow_keys(canvas, legend, false);
    }
    if (whole && lines > most) {
        return false;
    }
    put_below(canvas, legend, box, size_min(lines, most));
    return true;
}

static void plan_bar(Canvas *canvas, Legend *legend, const ColourScale *colours, Area *box) {
    const double lines = area_height(*box) / canvas->line;
    if (area_width(*box) < 50 * canvas->character || lines < 7) {
        put_below(canvas, legend, box, lines >= 5);
        return;
    }
    const Range range = colours->range;
    const double step = scale_round_step((range.high - range.low) / 9);
    const double widest =
        fmax(canvas_text_width(canvas, scale_tick_text(range.low, step).text, NUMBER_LETTERING),
             canvas_text_width(canvas, scale_tick_text(range.high, step).text, NUMBER_LETTERING));
    const double title = fmin(canvas_text_width(canvas, colours->title, NAME_LETTERING),
                              canvas_floor_x(canvas, USUAL_SHARE * area_width(*box)));
    put_beside(canvas, legend, box, fmax(3 * canvas->character + widest, title));
}

Legend legend_plan(Canvas *canvas, const Figure *figure, bool needs_width, Area *box) {
    Legend legend = {.figure = figure};
    const ColourScale *colours = figure_colour_scale(figure);
    const bool short_list =
        !needs_width && (double)figure->key_count * canvas->line <= area_height(*box);

    if (colours != NULL) {
        plan_bar(canvas, &legend, colours, box);
    } else if (figure->key_count > 0 && !(short_list && plan_beside(canvas, &legend, box, true)) &&
               !plan_below(canvas, &legend, box, true) &&
               !plan_beside(canvas, &legend, box, false)) {
        plan_below(canvas, &legend, box, false);
    }
    return legend;
}

static void draw_list(Canvas *canvas, const Legend *legend, Area area) {
    const Figure *figure = legend->figure;
    const double spacing = canvas->line * (canvas_has_cells(canvas) ? 1 : 1.05);
    size_t lines = (size_t)(area_height(area) / spacing + 1e-6);
    Spot start = {area.left, area.top + canvas->line / 2};

    KeyColumns columns = measure_keys(canvas, figure->keys, figure->key_count, legend->detail);
    columns.name = legend->name_room;

    if (figure->legend_title != NULL && lines > figure->key_count) {
        const Phrase title =
            canvas_phrase(canvas, figure->legend_title, area_width(area), NAME_LETTERING);
        const double sizes_end = total_width(columns) - columns.share;
        canvas_write(canvas, title, start, 0);
        if (columns.size > 0 && title.width + 2 * canvas->character <= sizes_end) {
            write_number(canvas, "n", (Spot){start.x + sizes_end, start.y}, 1);
        }
        start.y += spacing;
        lines--;
    }

    for (size_t index = 0; index < size_min(lines, figure->key_count); index++) {
        if (index + 1 == lines && figure->key_count > lines) {
            draw_rest(canvas, figure->key_count - index, start, area_width(area));
        } else {
            draw_key(canvas, &figure->keys[index], columns, start);
        }
        start.y += spacing;
    }
}

void legend_draw(Canvas *canvas, const Legend *legend, Area plot) {
    const ColourScale *colours = figure_colour_scale(legend->figure);
    Area area = legend->area;
    if (area_height(area) <= 0 || canvas->dry_run) {
        return;
    }
    if (!legend->beside) {
        if (colours != NULL) {
            colour_bar_draw_level(canvas, colours, area);
        } else {
            flow_keys(canvas, legend, true);
        }
        return;
    }

    area.left = fmin(area.left, plot.right + 2 * canvas->character);
    if ((double)(legend->figure->key_count + 2) * canvas->line <= area.bottom - plot.top) {
        area.top = plot.top;
    }
    if (colours != NULL) {
        area.bottom = fmin(area.bottom, fmax(plot.bottom, area.top + 6 * canvas->line));
        colour_bar_draw_upright(canvas, colours, area);
    } else {
        draw_list(canvas, legend, area);
    }
}

bool legend_is_shared(const Figure *first, const Figure *second) {
    const ColourScale *one = figure_colour_scale(first);
    const ColourScale *other = figure_colour_scale(second);
    if (one != NULL || other != NULL) {
        return one != NULL && other != NULL && one->diverging == other->diverging &&
               one->range.low == other->range.low && one->range.high == other->range.high;
    }

    bool same = first->key_count == second->key_count;
    for (size_t index = 0; same && index < first->key_count; index++) {
        const PlotKey *key = &first->keys[index];
        same = key->ink == second->keys[index].ink && key->size == second->keys[index].size &&
               text_equal(key->name, second->keys[index].name);
    }
    return same;
}
