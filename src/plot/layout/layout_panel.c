/* Fitting and drawing one panel, alone or as part of a grid. */
#include "layout.h"

#include "../marks/list.h"
#include "axes/axis_names.h"
#include "base/macros.h"
#include "fitting.h"

#include <string.h>

static const double DOCUMENT_TIP_SPACING = 0.82; /* in lines */

enum {
    MARGIN_ROUNDS = 3,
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
    if (layout->canvas->dry_run) {
        return;
    }
    if (!layout->canvas->places_only) {
        axes_draw(panel);
        marks_draw(panel);
        marks_label(panel);
    }

    const PlotAxis *x = &zoomed->x;
    const PlotAxis *y = &zoomed->y;
    const Placement placement = {panel_or_whole(layout->whole, index),
                                 index,
                                 panel->area,
                                 panel_window(panel),
                                 {panel->lists[0], panel->lists[1]},
                                 {.window = {x->zoom[0], x->zoom[1], y->zoom[0], y->zoom[1]},
                                  .by_rank = {x->zoom_by_rank, y->zoom_by_rank}},
                                 layout->whole->panel_count > 0};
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

size_t layout_listed_lines(const Figure *figure) {
    if (figure->panel_count > 0) {
        const bool one_row = figure->shared_axes && figure->panel_count <= 5;
        return one_row ? layout_listed_lines(figure->panels[0]) : 0;
    }
    PlotList lists[2];
    lists_asked(figure, lists);
    return figure->y.bands == NULL ? lists[1].end - lists[1].begin : 0;
}
