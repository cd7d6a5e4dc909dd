#include "layout.h"

#include "captions.h"
#include "fitting.h"
#include "grid.h"

/* In characters and lines. */
static const double LEAST_SPARE = 11;
static const double NARROWEST_ASIDE = 15;
static const double WIDEST_ASIDE = 18;
static const double TALLEST_WITH_ASIDE = 18;

enum {
    NOTE_ROUNDS = 2,
};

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
        layout->narrowed |= grid.first > 0 ||
                            (grid.shown == figure->most_panels && grid.shown < figure->panel_count);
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
    canvas->dry_run = true;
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
    canvas->dry_run = false;
    caption_note(canvas, all_notes(canvas, figure, draw_body(layout, figure, rest)), notes);
}

Placements layout_draw(Canvas *canvas, const Figure *whole, const Viewport *viewport) {
    Figure zoomed = layout_copy_panels(whole, canvas->scratch);
    const Figure *figure = &zoomed;
    canvas->styles = whole->styles;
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
