#include "layout.h"

#include "../marks/list.h"
#include "axis_names.h"
#include "base/macros.h"
#include "captions.h"
#include "fitting.h"
#include "grid.h"

#include <string.h>

static const double DOCUMENT_TIP_SPACING = 0.82; /* in lines */

/* In characters and lines. */
static const double LEAST_SPARE = 11;
static const double NARROWEST_ASIDE = 15;
static const double WIDEST_ASIDE = 18;
static const double TALLEST_WITH_ASIDE = 18;

enum {
    MARGIN_ROUNDS = 3,
    NOTE_ROUNDS = 2,
};

Panel layout_panel(const Layout *layout, const Figure *figure) {
    return (Panel){.canvas = layout->canvas,
                   .figure = figure,
                   .viewport = layout->viewport,
                   .siblings = size_max(layout->whole->panel_count, 1)};
}

/* Ticks depend on the area and the area on their text, so the two are settled in rounds. */
static bool settle_panel(Panel *panel) {
    Area margins = {0};
    for (int round = 0; round <= MARGIN_ROUNDS; round++) {
        const Area area = area_inset(panel->box, margins);
        if (!canvas_has_room(panel->canvas, area)) {
            return false;
        }
        panel_fit(panel, area);

        const Area wanted = axes_margins(panel);
        margins = (Area){round > 1 ? fmax(margins.left, wanted.left) : wanted.left, wanted.top, 0,
                         round > 1 ? fmax(margins.bottom, wanted.bottom) : wanted.bottom};
    }
    return true;
}

static const Figure *panel_or_whole(const Figure *figure, size_t index) {
    return figure->panel_count > 0 ? figure->panels[index] : figure;
}

/* Panels that list the same names say so once. */
static void note_excerpt(Layout *layout, const Figure *figure, const PlotList lists[static 2]) {
    const char *excerpt = lists_describe(figure, lists, layout->canvas->scratch);
    if (excerpt != NULL && strstr(layout->excerpts ?: "", excerpt) == NULL) {
        layout->excerpts = fitting_join(layout->canvas, layout->excerpts, excerpt);
        layout->narrowed |= axis_is_zoomed(&figure->x) || axis_is_zoomed(&figure->y);
    }
}

void layout_paint(Layout *layout, Panel *panel, size_t index) {
    const Figure *zoomed = panel_or_whole(layout->zoomed, index);
    note_excerpt(layout, zoomed, panel->lists);
    if (layout->canvas->rehearsing) {
        return;
    }
    axes_draw(panel);
    marks_draw(panel);
    marks_label(panel);

    const PlotAxis *x = &zoomed->x;
    const PlotAxis *y = &zoomed->y;
    const Placement placement = {panel_or_whole(layout->whole, index),
                                 index,
                                 panel->area,
                                 panel_window(panel),
                                 {panel->lists[0], panel->lists[1]},
                                 {.window = {x->zoom[0], x->zoom[1], y->zoom[0], y->zoom[1]},
                                  .by_rank = {x->zoom_by_rank, y->zoom_by_rank}}};
    ARENA_APPEND(layout->canvas->scratch, layout->placements.items, layout->placements.count,
                 placement);
}

/* Trees, radars and bands take their shape from the area that they get. */
static Figure unfold(const Panel *panel) {
    Canvas *canvas = panel->canvas;
    const Figure *figure = panel->figure;
    const PlotLayer *tree = figure_layer(figure, LAYER_TREE);
    const PlotLayer *radar = figure_layer(figure, LAYER_RADAR);

    if (tree != NULL) {
        const double tip = canvas->line * (canvas_has_cells(canvas) ? 1 : DOCUMENT_TIP_SPACING);
        return tree_unfold(figure, &tree->tree, panel->lists[1],
                           (size_t)(area_height(panel->room) / tip), canvas->scratch);
    }
    return radar != NULL ? radar_unfold(canvas, figure, &radar->radar, panel->area)
                         : bands_align(canvas, figure, axis_names_fitting_beside(panel));
}

void layout_begin_lists(const Canvas *canvas, const Figure *figure, Area box,
                        PlotList lists[static 2]) {
    lists_asked(figure, lists);

    /* No name is narrower than a character or lower than half a line. */
    lists_cut(figure, lists, (size_t)fmax(area_width(box) / canvas->character, 0),
              (size_t)fmax(2 * area_height(box) / canvas->line, 0));
}

Area layout_draw_alone(Layout *layout, const Figure *figure, size_t index, Area box) {
    Canvas *canvas = layout->canvas;
    Figure excerpt;
    Panel panel = layout_panel(layout, &excerpt);
    panel.box = box;

    /* The names take room from the plot, whose room decides how many names there can be. */
    layout_begin_lists(canvas, figure, box, panel.lists);
    do {
        excerpt = lists_excerpt(figure, panel.lists, canvas->scratch);
        panel.terse = axes_are_terse(canvas, &excerpt, box);
        if (!settle_panel(&panel)) {
            return box;
        }
    } while (lists_cut_to_panel(figure, panel.lists, &panel));

    const Figure unfolded = unfold(&panel);
    panel.figure = &unfolded;
    if ((unfolded.layers == excerpt.layers && unfolded.y.bands == NULL) || settle_panel(&panel)) {
        layout_paint(layout, &panel, index);
    }
    return panel.area;
}

/* Draws the plot or the panels with their legend, and returns what was left out, or NULL. */
static const char *draw_body(Layout *layout, const Figure *figure, Area box) {
    Canvas *canvas = layout->canvas;
    const char *omitted = NULL;
    layout->excerpts = NULL;
    layout->narrowed = false;

    if (figure->panel_count > 0) {
        Legend legend;
        const Grid grid = grid_plan(canvas, figure, &box, &legend, &omitted);
        grid_draw(layout, figure, &grid, box);
        legend_draw(canvas, &legend, box);
    } else {
        /* A network's names need all the width. */
        const bool needs_width = canvas_has_cells(canvas) && figure->edge_count > 0;
        const Legend legend = legend_plan(canvas, figure, needs_width, &box);
        const Figure thinned = fitting_thin_marks(canvas, figure, box, &omitted);
        legend_draw(canvas, &legend, layout_draw_alone(layout, &thinned, 0, box));
    }

    omitted = fitting_join(canvas, layout->excerpts, omitted);
    return omitted != NULL ? arena_format(canvas->scratch, "%s %s",
                                          layout->narrowed ? "Showing" : "Room for", omitted)
                           : NULL;
}

static const char *all_notes(Canvas *canvas, const Figure *figure, const char *omitted) {
    Figure notes = {.arena = canvas->scratch, .note = omitted};
    figure_add_note(&notes, figure->note);
    return notes.note;
}

/* A low plot of equal aspect cannot use all its width, so its legend and note go there and leave
 * it their lines. Returns the width for them, or 0. */
static double aside_width(const Canvas *canvas, const Figure *figure, Area box) {
    if (!canvas_has_cells(canvas) || !figure->equal_aspect || figure_is_spatial(figure) ||
        figure_colour_scale(figure) != NULL ||
        area_height(box) > TALLEST_WITH_ASIDE * canvas->line ||
        (double)(2 * figure->key_count) * canvas->line > area_height(box)) {
        return 0;
    }
    const Range across = range_widened(figure_extent(figure, 0));
    const Range up = range_widened(figure_extent(figure, 1));
    const double shape = fmax((across.high - across.low) / (up.high - up.low), 1);
    const double used = (area_height(box) - 2 * canvas->line) * shape * fmax(figure->stretch, 1);
    const double spare = canvas_floor_x(canvas, area_width(box) - used - 6 * canvas->character);
    const bool has_text = figure->key_count > 0 || figure->note != NULL;
    return has_text && spare >= LEAST_SPARE * canvas->character
               ? fmin(fmax(spare, NARROWEST_ASIDE * canvas->character),
                      WIDEST_ASIDE * canvas->character)
               : 0;
}

static void draw_with_aside(Layout *layout, const Figure *figure, Area box, double width) {
    Canvas *canvas = layout->canvas;
    const Legend legend = legend_plan_beside(canvas, figure, width, &box);
    Area notes = legend.area;
    notes.top += (double)(figure->key_count + 2) * canvas->line;
    caption_note(canvas, figure->note, notes);
    legend_draw(canvas, &legend, layout_draw_alone(layout, figure, 0, box));
}

static void draw_with_notes(Layout *layout, const Figure *figure, Area box) {
    Canvas *canvas = layout->canvas;
    Area rest = box;
    Area notes = caption_take_room(canvas, figure->note, NULL, &rest);

    /* Saying what is left out takes room too, and so may leave out more. */
    canvas->rehearsing = true;
    for (int round = 0; round < NOTE_ROUNDS; round++) {
        const char *omitted = draw_body(layout, figure, rest);
        Area less = box;
        const Area more =
            caption_take_room(canvas, all_notes(canvas, figure, omitted), omitted, &less);
        if (more.top >= notes.top) {
            break;
        }
        notes = more;
        rest = less;
    }
    canvas->rehearsing = false;
    caption_note(canvas, all_notes(canvas, figure, draw_body(layout, figure, rest)), notes);
}

Figure layout_copy_panels(const Figure *figure, Arena *arena) {
    Figure copy = *figure;
    Figure *panels = ARENA_ARRAY(arena, Figure, figure->panel_count);
    copy.panels = ARENA_ARRAY(arena, Figure *, figure->panel_count);
    copy.panel_count = panels != NULL && copy.panels != NULL ? figure->panel_count : 0;

    for (size_t index = 0; index < copy.panel_count; index++) {
        panels[index] = *figure->panels[index];
        copy.panels[index] = &panels[index];
    }
    return copy;
}

Placements layout_draw(Canvas *canvas, const Figure *whole, const Viewport *viewport) {
    Figure zoomed = layout_copy_panels(whole, canvas->scratch);
    const Figure *figure = &zoomed;
    if (viewport->zoomed) {
        const PlotWindow window = viewport->window;
        figure_zoom(&zoomed, viewport->panel, (double[]){window.left, window.right},
                    (double[]){window.bottom, window.top}, viewport->by_rank);
    }

    Layout layout = {.canvas = canvas, .viewport = viewport, .whole = whole, .zoomed = figure};
    const double margin = canvas_has_cells(canvas) ? 0 : canvas->line * 0.6;
    Area box = area_inset(canvas->whole, (Area){margin, margin, margin, margin});
    if (!canvas_has_room(canvas, box) || canvas->scratch->refused_size != 0) {
        return layout.placements;
    }

    caption_title(canvas, figure->title, &box);
    caption_warning(canvas, figure->warning, &box);
    const double aside = aside_width(canvas, figure, box);
    if (aside > 0) {
        draw_with_aside(&layout, figure, box, aside);
    } else {
        draw_with_notes(&layout, figure, box);
    }
    return layout.placements;
}

size_t layout_listed_lines(const Figure *figure) {
    if (figure->panel_count > 0) {
        const bool one_row = figure->shared_axes && figure->panel_count <= 5;
        return one_row ? layout_listed_lines(figure->panels[0]) : 0;
    }
    PlotList lists[2];
    lists_asked(figure, lists);
    return figure->y.bands == NULL ? lists[1].end - lists[1].begin : 0;
}
