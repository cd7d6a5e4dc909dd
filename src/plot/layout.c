#include "layout.h"

#include "base/macros.h"
#include "captions.h"
#include "fitting.h"
#include "grid.h"

static const double PAPER_TIP_SPACING = 0.82; /* in lines */

/* In characters and lines. */
static const double LEAST_SPARE = 11;
static const double NARROWEST_ASIDE = 15;
static const double WIDEST_ASIDE = 18;
static const double TALLEST_WITH_ASIDE = 18;

enum {
    MARGIN_ROUNDS = 3
};

/* How a figure will use its room. */
typedef struct Plan {
    Figure shown;
    const char *omitted; /* what had no room, or NULL */
    Legend legend;
    Grid grid; /* if it has panels */
    Area box;  /* for the plot or the panels */
} Plan;

Panel layout_panel(const Layout *layout, const Figure *figure, size_t index) {
    const Viewport *viewport = layout->viewport;
    return (Panel){.canvas = layout->canvas,
                   .figure = figure,
                   .viewport = viewport,
                   .zoomed = viewport->zoomed && viewport->panel == index,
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

void layout_paint(Layout *layout, Panel *panel, size_t index) {
    axes_draw(panel);
    marks_draw(panel);
    marks_label(panel);

    const Figure *whole = layout->whole;
    const Placement placement = {whole->panel_count > 0 ? whole->panels[index] : whole, index,
                                 panel->area, panel_window(panel)};
    ARENA_APPEND(layout->canvas->scratch, layout->placements.items, layout->placements.count,
                 placement);
}

/* Trees, radars and silhouettes take their shape from the area that they get. */
static Figure unfold(const Panel *panel) {
    Canvas *canvas = panel->canvas;
    const Figure *figure = panel->figure;
    const PlotLayer *tree = figure_layer(figure, LAYER_TREE);
    const PlotLayer *radar = figure_layer(figure, LAYER_RADAR);
    const double lines = area_height(panel->area) / canvas->line;

    if (tree != NULL) {
        const double slots = lines / (canvas_has_cells(canvas) ? 1 : PAPER_TIP_SPACING);
        return tree_unfold(figure, &tree->tree, (size_t)slots, canvas->scratch);
    }
    return radar != NULL ? radar_unfold(canvas, figure, &radar->radar, panel->area)
                         : fitting_align_blades(canvas, figure, (size_t)lines);
}

Area layout_draw_alone(Layout *layout, const Figure *figure, size_t index, Area box) {
    Panel panel = layout_panel(layout, figure, index);
    panel.box = box;
    panel.terse = axes_are_terse(layout->canvas, figure, box);
    if (!settle_panel(&panel)) {
        return box;
    }

    const Figure unfolded = unfold(&panel);
    panel.figure = &unfolded;
    if (unfolded.layers == figure->layers || settle_panel(&panel)) {
        layout_paint(layout, &panel, index);
    }
    return panel.area;
}

static Plan make_plan(Canvas *canvas, const Figure *figure, Area box) {
    Plan plan = {.box = box};
    if (figure->panel_count > 0) {
        plan.grid = grid_plan(canvas, figure, &plan.box, &plan.legend, &plan.omitted);
        plan.shown = fitting_shorten_list(canvas, figure, plan.grid.shown,
                                          grid_list_lines(canvas, figure, &plan.grid, plan.box),
                                          &plan.omitted);
        return plan;
    }

    /* A network's names need all the width. */
    const bool needs_width = canvas_has_cells(canvas) && figure->edge_count > 0;
    plan.legend = legend_plan(canvas, figure, needs_width, &plan.box);
    const Figure thinned = fitting_thin_marks(canvas, figure, plan.box, &plan.omitted);
    plan.shown = fitting_shorten_list(canvas, &thinned, 0,
                                      axes_list_lines(canvas, figure, plan.box), &plan.omitted);
    return plan;
}

static const char *all_notes(Canvas *canvas, const Figure *figure, const Plan *plan) {
    Figure notes = {.arena = canvas->scratch, .note = plan->omitted};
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
    Area notes = caption_take_room(canvas, figure->note, &rest);
    Plan plan = make_plan(canvas, figure, rest);

    /* Saying what is left out takes room too. */
    if (plan.omitted != NULL) {
        notes = caption_take_room(canvas, all_notes(canvas, figure, &plan), &box);
        plan = make_plan(canvas, figure, box);
    }
    caption_note(canvas, all_notes(canvas, figure, &plan), notes);

    if (figure->panel_count > 0) {
        grid_draw(layout, &plan.shown, &plan.grid, plan.box);
        legend_draw(canvas, &plan.legend, plan.box);
    } else {
        legend_draw(canvas, &plan.legend, layout_draw_alone(layout, &plan.shown, 0, plan.box));
    }
}

Placements layout_draw(Canvas *canvas, const Figure *figure, const Viewport *viewport) {
    Layout layout = {.canvas = canvas, .viewport = viewport, .whole = figure};
    const double margin = canvas_has_cells(canvas) ? 0 : canvas->line * 0.6;
    Area box = area_inset(canvas->whole, (Area){margin, margin, margin, margin});
    if (!canvas_has_room(canvas, box)) {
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
    const PlotLayer *tree = figure_layer(figure, LAYER_TREE);
    if (tree != NULL) {
        return tree->tree.leaves;
    }
    return figure->y.places == NULL ? figure->y.name_count : 0;
}
