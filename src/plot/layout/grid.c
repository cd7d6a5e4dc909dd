/* Drawing panels, each with its own axes or joined on common ones. */
#include "grid.h"

#include "../marks/list.h"
#include "captions.h"

static const Lettering LABEL_LETTERING = {.ink = INK_TEXT};

/* Panels that share their axes, while they are drawn. */
typedef struct Joined {
    Layout *layout;
    const Figure *figure;
    const Grid *grid;
    Area box;
    Area inner; /* without the text around the panels */
    Spot gap;
    bool terse;
    PlotList lists[2]; /* of every panel */
} Joined;

static size_t panel_index(const Grid *grid, size_t row, size_t column) {
    return grid->first + (row + grid->thumbnails) * grid->stride + column;
}

/* NULL where the grid is empty. */
static const Figure *panel_at(const Figure *figure, const Grid *grid, size_t row, size_t column) {
    const size_t index = panel_index(grid, row, column);
    const bool exists = figure->paired ? column <= row : index < grid->first + grid->shown;
    return exists && figure->panels[index]->layer_count > 0 ? figure->panels[index] : NULL;
}

/* One of the equal parts of `box`, which have `gap` between them. */
static Area grid_part(const Canvas *canvas, const Grid *grid, Area box, Spot gap, size_t row,
                      size_t column) {
    const double width = canvas_floor_x(canvas, (area_width(box) + gap.x) / (double)grid->columns);
    const double height = canvas_floor_y(canvas, (area_height(box) + gap.y) / (double)grid->rows);
    const Spot corner = {box.left + (double)column * width, box.top + (double)row * height};
    return (Area){corner.x, corner.y, corner.x + width - gap.x, corner.y + height - gap.y};
}

static void draw_apart(Layout *layout, const Figure *whole, const Grid *grid, Area box) {
    Canvas *canvas = layout->canvas;
    const Spot gap = {2 * canvas->character, canvas_has_cells(canvas) ? 0 : canvas->line};

    for (size_t place = 0; place < grid->rows * grid->columns; place++) {
        const size_t row = place / grid->columns;
        const size_t column = place % grid->columns;
        const Figure *figure = panel_at(whole, grid, row, column);
        if (figure == NULL) {
            continue;
        }
        Area part = grid_part(canvas, grid, box, gap, row, column);
        caption_panel(canvas, figure->title, &part);

        const Legend legend = grid->own_legends ? legend_plan(canvas, figure, false, &part)
                                                : (Legend){.figure = figure};
        legend_draw(canvas, &legend,
                    layout_draw_alone(layout, figure, panel_index(grid, row, column), part));
    }
}

static Panel joined_panel(const Joined *joined, const Figure *figure, size_t row, size_t column) {
    const Grid *grid = joined->grid;
    Panel panel = layout_panel(joined->layout, figure);
    panel.lists[0] = joined->lists[0];
    panel.lists[1] = joined->lists[1];
    panel.in_grid = true;
    panel.terse = joined->terse;
    panel.side_room = joined->figure->paired ? 0 : grid->side_room;
    panel.bare_y = grid->thumbnails || column > 0;
    panel.bare_x = grid->thumbnails ||
                   (row + 1 < grid->rows &&
                    (joined->figure->paired || panel_at(joined->figure, grid, row + 1, column)));
    return panel;
}

/* On cells the panels' labels are written once: beside the axis if it has room, or else below. */
static bool labels_take_line(const Joined *joined) {
    Canvas *canvas = joined->layout->canvas;
    const Figure *first = joined->figure->panels[0];
    return canvas_has_cells(canvas) && !joined->grid->thumbnails && first->x.label != NULL &&
           !(joined->terse && axes_label_fits_margin(canvas, first, joined->box));
}

/* What the first column and the last row need around the grid. */
static Area joined_margins(const Joined *joined) {
    Canvas *canvas = joined->layout->canvas;
    const Grid *grid = joined->grid;
    if (grid->thumbnails) {
        return (Area){canvas->character, 0, grid->side_room, canvas->line};
    }

    Area margins = {0};
    for (size_t row = 0; row < grid->rows; row++) {
        const Figure *figure = panel_at(joined->figure, grid, row, 0);
        const Area part = grid_part(canvas, grid, joined->inner, joined->gap, row, 0);
        if (figure != NULL && canvas_has_room(canvas, part)) {
            Panel panel = joined_panel(joined, figure, row, 0);
            panel.box = joined->box;
            panel_fit(&panel, part);
            margins.left = fmax(margins.left, axes_margins(&panel).left);
            margins.bottom = fmax(margins.bottom, axes_margins(&panel).bottom);
        }
    }
    margins.bottom += labels_take_line(joined) ? canvas->line : 0;
    return margins;
}

static void write_label(Canvas *canvas, const char *label, double room, Spot spot, double anchor) {
    canvas_write(canvas, canvas_heading(canvas, label, room, LABEL_LETTERING), spot, anchor);
}

/* A row of pairs is named in the empty space after it, and a column below. */
static void name_pair(const Joined *joined, const Panel *panel, size_t row, size_t column) {
    Canvas *canvas = panel->canvas;
    const Area area = panel->area;
    const bool last = row + 1 == joined->grid->rows;

    if (column == row && (joined->grid->thumbnails || !last)) {
        const Spot spot = {area.right + canvas->character, area.bottom - canvas->line / 2};
        write_label(canvas, panel->figure->y.label, joined->box.right - spot.x, spot, 0);
    }
    if (last) {
        const double depth = joined->box.bottom - joined->inner.bottom;
        write_label(canvas, panel->figure->x.label, area_width(area),
                    (Spot){(area.left + area.right) / 2, area.bottom + depth - canvas->line / 2},
                    0.5);
    }
}

/* `bottom` is where the last row's marks end. */
static void label_joined(const Joined *joined, double bottom) {
    Canvas *canvas = joined->layout->canvas;
    const Figure *first = joined->figure->panels[0];
    const Area inner = joined->inner;
    const double y = bottom + joined->box.bottom - inner.bottom - canvas->line / 2;

    if (!labels_take_line(joined)) {
        const double right = inner.left - canvas->character;
        write_label(canvas, first->x.label, right - joined->box.left, (Spot){right, y}, 1);
        return;
    }
    const char *label = first->x.label;
    if (first->y.label != NULL) {
        label = arena_format(canvas->scratch, canvas->ascii ? "y: %s   x: %s" : "↑ %s   → %s",
                             first->y.label, label);
    }
    write_label(canvas, label, area_width(inner), (Spot){(inner.left + inner.right) / 2, y}, 0.5);
}

/* Settles the room around the panels, and returns the first as it would then be. */
static Panel settle_joined(Joined *joined) {
    Canvas *canvas = joined->layout->canvas;
    const Figure *first = joined->figure->panels[0];

    /* A row of bars that ends above a gap has its numbers in the one line between the rows. */
    Area below_titles = joined->box;
    below_titles.top += canvas->line;
    joined->terse = axes_are_terse(canvas, first, below_titles) ||
                    (canvas_has_cells(canvas) && joined->grid->rows > 1);

    /* The second round finds the ticks that the panels will really have. */
    joined->inner = joined->box;
    for (int round = 0; round < 2; round++) {
        const Area margins = joined_margins(joined);
        joined->inner = area_inset(joined->box, margins);
    }

    Panel panel = joined_panel(joined, first, 0, 0);
    panel.box = grid_part(canvas, joined->grid, joined->inner, joined->gap, 0, 0);
    panel.room = caption_under_panel(canvas, first->title, panel.box);
    return panel;
}

static void draw_joined(Joined *joined) {
    Canvas *canvas = joined->layout->canvas;
    const Grid *grid = joined->grid;
    double bottom = (double)NAN;

    for (size_t place = 0; place < grid->rows * grid->columns; place++) {
        const size_t row = place / grid->columns;
        const size_t column = place % grid->columns;
        const Figure *figure = panel_at(joined->figure, grid, row, column);
        Area part = grid_part(canvas, grid, joined->inner, joined->gap, row, column);
        if (figure == NULL || !canvas_has_room(canvas, part)) {
            continue;
        }
        caption_panel(canvas, figure->title, &part);

        Panel panel = joined_panel(joined, figure, row, column);
        panel.box = part;
        panel.box.left = column == 0 ? joined->box.left : part.left - joined->gap.x / 2;
        panel_fit(&panel, part);
        layout_paint(joined->layout, &panel, panel_index(grid, row, column));
        bottom = panel.area.bottom;
        if (canvas_has_cells(canvas) && joined->figure->paired) {
            name_pair(joined, &panel, row, column);
        }
    }
    if (canvas_has_cells(canvas) && !joined->figure->paired && !isnan(bottom)) {
        label_joined(joined, bottom);
    }
}

/* Only one panel has the numbers of a shared axis, so they must hold for all. */
static void share_range(const Figure *whole, bool across) {
    Range range = RANGE_EMPTY;
    for (size_t index = 0; index < whole->panel_count; index++) {
        const Range extent = figure_extent(whole->panels[index], !across);
        range_include(&range, extent.low);
        range_include(&range, extent.high);
    }
    for (size_t index = 0; index < whole->panel_count; index++) {
        PlotAxis *axis = across ? &whole->panels[index]->x : &whole->panels[index]->y;
        if (axis->name_count == 0 && axis->low >= axis->high && range.low < range.high) {
            axis->low = axis->from_zero ? fmin(range.low, 0) : range.low;
            axis->high = axis->from_zero ? fmax(range.high, 0) : range.high;
        }
    }
}

void grid_draw(Layout *layout, const Figure *figure, const Grid *grid, Area box) {
    Canvas *canvas = layout->canvas;
    if (!figure->shared_axes) {
        draw_apart(layout, figure, grid, box);
        return;
    }

    if (!figure->paired) {
        share_range(figure, true);
        share_range(figure, false);
    }
    const Spot gap = {2 * canvas->character, canvas->line * (canvas_has_cells(canvas) ? 1 : 0.8)};
    const Figure excerpts = layout_copy_panels(figure, canvas->scratch);
    Joined joined = {layout, &excerpts, grid, box, .gap = gap};
    if (excerpts.panel_count == 0) {
        return;
    }

    Panel first;
    layout_begin_lists(canvas, figure->panels[0], box, joined.lists);
    do {
        for (size_t index = 0; index < figure->panel_count; index++) {
            *excerpts.panels[index] =
                lists_excerpt(figure->panels[index], joined.lists, canvas->scratch);
        }
        first = settle_joined(&joined);
    } while (lists_cut_to_panel(figure->panels[0], joined.lists, &first));
    draw_joined(&joined);
}
