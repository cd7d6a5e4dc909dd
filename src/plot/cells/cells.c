#include "plot/cells.h"

#include "../layout/layout.h"
#include "base/macros.h"
#include "base/text.h"
#include "cell_canvas.h"
#include "cell_grid.h"

Status cells_begin(size_t width, size_t height, CellStyle style, Arena *arena, CellGrid *grid,
                   Error *error) {
    *grid = (CellGrid){.width = width, .height = height, .style = style};
    grid->cells = ARENA_ARRAY(arena, PlotCell, width * height);
    TRY(arena_check(arena, error));
    for (size_t index = 0; index < width * height; index++) {
        grid->cells[index].character = ' ';
    }
    return STATUS_OK;
}

Status cells_add_frames(CellGrid *grid, const Placements *placements, Spot cell,
                        const Viewport *viewport, Arena *arena, Error *error) {
    grid->frames = ARENA_ARRAY(arena, PlotFrame, placements->count);
    TRY(arena_check(arena, error));
    for (size_t index = 0; index < placements->count; index++) {
        const Placement *placement = &placements->items[index];
        const Area area = placement->area;
        const PlotWindow edges = {area.left / cell.x, area.right / cell.x, area.bottom / cell.y,
                                  area.top / cell.y};
        grid->frames[grid->frame_count++] =
            (PlotFrame){.figure = placement->figure,
                        .panel = placement->panel,
                        .column = (size_t)lround(edges.left),
                        .line = (size_t)lround(edges.top),
                        .width = (size_t)(lround(edges.right) - lround(edges.left)),
                        .height = (size_t)(lround(edges.bottom) - lround(edges.top)),
                        .edges = edges,
                        .window = placement->window,
                        .yaw = viewport->yaw,
                        .pitch = viewport->pitch,
                        .lists = {placement->lists[0], placement->lists[1]},
                        .is_one_of_several = placement->is_one_of_several,
                        .asked = placement->asked};
    }
    return STATUS_OK;
}

Status cells_draw(const Figure *figure, size_t width, size_t height, CellStyle style,
                  const Viewport *viewport, Arena *arena, CellGrid *grid, Error *error) {
    SCRATCH(scratch);
    TRY(cells_begin(width, height, style, arena, grid, error));
    CellCanvas cells = cell_canvas_create(grid, scratch);
    TRY(arena_check(scratch, error));

    const Viewport view = viewport != NULL ? *viewport : (Viewport){0};
    const Placements placements = layout_draw(&cells.canvas, figure, &view);
    for (PlotCell *cell = grid->cells; cell < grid->cells + width * height; cell++) {
        cell->foreground = (uint8_t)group_styles_ink(&figure->styles, (Ink)cell->foreground);
        cell->background = (uint8_t)group_styles_ink(&figure->styles, (Ink)cell->background);
    }
    TRY(cells_add_frames(grid, &placements, cells.canvas.cell, &view, arena, error));
    return arena_check(scratch, error);
}

size_t cells_natural_height(const Figure *figure, size_t width, size_t most) {
    enum {
        SURROUNDINGS = 6,
        SHORT_LIST = 6
    };
    const size_t listed = layout_listed_lines(figure);
    if (listed == 0) {
        return size_min(size_max(width * (figure->panel_count > 3 ? 4 : 3) / 10, 12), most);
    }
    const size_t spacing =
        listed <= SHORT_LIST ? (figure_layer(figure, LAYER_INTERVAL) != NULL ? 4 : 2) : 1;
    const size_t extras =
        (size_t)(figure->note != NULL) + (figure->warning != NULL) + (figure->panel_count > 0);
    return size_min(size_max(listed * spacing + SURROUNDINGS + extras, 10), most);
}

/* A cell's look as a terminal knows it. */
typedef struct Pen {
    int foreground;
    int background;
    int attributes;
} Pen;

static const Pen PLAIN_PEN = {-1, -1, 0};

static Pen pen_of(const PlotCell *cell, CellStyle style) {
    if (style.depth == COLOURS_NONE) {
        return PLAIN_PEN;
    }
    return (Pen){palette_terminal((Ink)cell->foreground, style.depth, style.light),
                 palette_terminal((Ink)cell->background, style.depth, style.light),
                 cell->bold | cell->dim << 1 | cell->reverse << 2};
}

/* `base` is 30 for the foreground and 40 for the background. */
static void add_colour(Buffer *text, int colour, int base) {
    if (colour >= 16) {
        buffer_format(text, ";%d;5;%d", base + 8, colour);
    } else if (colour >= 0) {
        buffer_format(text, ";%d", colour < 8 ? base + colour : base + 52 + colour);
    }
}

static void change_pen(Buffer *text, Pen *pen, Pen next) {
    if (pen->foreground == next.foreground && pen->background == next.background &&
        pen->attributes == next.attributes) {
        return;
    }
    buffer_format(text, "\x1b[0%s%s%s", next.attributes & 1 ? ";1" : "",
                  next.attributes & 2 ? ";2" : "", next.attributes & 4 ? ";7" : "");
    add_colour(text, next.foreground, 30);
    add_colour(text, next.background, 40);
    buffer_add(text, "m");
    *pen = next;
}

static bool is_blank(const PlotCell *cell) {
    return cell->character == ' ' && cell->background == INK_DEFAULT && !cell->reverse;
}

static size_t used_width(const CellGrid *grid, size_t line) {
    size_t width = grid->width;
    while (width > 0 && is_blank(&grid->cells[line * grid->width + width - 1])) {
        width--;
    }
    return width;
}

void cells_add_text(const CellGrid *grid, Buffer *text) {
    size_t height = grid->height;
    while (height > 1 && used_width(grid, height - 1) == 0) {
        height--;
    }

    for (size_t line = 0; line < height; line++) {
        const size_t width = used_width(grid, line);
        Pen pen = PLAIN_PEN;
        for (const PlotCell *cell = grid->cells + line * grid->width;
             cell < grid->cells + line * grid->width + width; cell++) {
            if (cell->character == 0) {
                continue;
            }
            if (!is_blank(cell) || pen.background >= 0 || pen.attributes != 0) {
                change_pen(text, &pen, pen_of(cell, grid->style));
            }
            text_add_character(text, cell->character);
            if (cell->combining != 0) {
                text_add_character(text, cell->combining);
            }
        }
        change_pen(text, &pen, PLAIN_PEN);
        buffer_add(text, "\n");
    }
}
