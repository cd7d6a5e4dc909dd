/* Keeping and drawing the plot pane's figure. */
#include "../explorer.h"

#include "../../progress.h"
#include "base/text.h"

#include <string.h>

static bool shows_rows(const Figure *figure) {
    const PlotPoints *points = figure != NULL ? figure_points(figure) : NULL;
    return points != NULL && points->rows != NULL;
}

void plot_follow(Explorer *explorer, const Outcome *outcome) {
    PlotPane *plot = &explorer->plot;
    plot->refusal = NULL;

    /* A tab that cannot be drawn says why, and stays current so that the next key moves past it. */
    if (outcome->status == STATUS_FAILED && outcome->live && outcome->command != NULL &&
        command_takes(outcome->command, OPTION_PLOT)) {
        plot->refusal = arena_text(&plot->view_arena, outcome->message);
        plot->is_awaited &= engine_has_waiting(explorer->engine);
    } else if (!engine_has_waiting(explorer->engine)) {
        plot_set_view(plot, &explorer_state(explorer)->view);
    }
    if (outcome->view_changed) {
        /* Only among rows does the cursor's place mean anything in the next plot. */
        plot->has_cursor &= shows_rows(plot->figure) && shows_rows(outcome->figure);
        arena_clear(&plot->arena);
        arena_hold(&plot->arena, outcome->arena);
        const bool held = plot->arena.refused_size == 0;
        plot->figure = held ? outcome->figure : NULL;
        plot->problem = held ? outcome->figure_problem : OUT_OF_MEMORY;
        plot->viewport = (Viewport){0};
        plot->grid_is_current = false;
        plot->brushing = false;
    }
}

bool plot_take_preview(Explorer *explorer) {
    PlotPane *plot = &explorer->plot;
    SCRATCH(holder);
    const Figure *preview = engine_take_preview(explorer->engine, holder);
    if (preview != NULL) {
        arena_clear(&plot->preview_arena);
        arena_adopt(&plot->preview_arena, holder);
        plot->preview = preview;
        plot->grid_is_current = false;
        explorer->output.room = ROOM_USUAL;
    }
    return preview != NULL;
}

void plot_end_preview(PlotPane *plot) {
    plot->grid_is_current &= plot->preview == NULL;
    plot->preview = NULL;
    arena_clear(&plot->preview_arena);
}

void plot_free(PlotPane *plot) {
    arena_clear(&plot->arena);
    arena_clear(&plot->preview_arena);
    arena_clear(&plot->view_arena);
    arena_clear(&plot->grid_arena);
}

static bool fits(const CellGrid *grid, Area area) {
    return grid->width == (size_t)area.width && grid->height == (size_t)area.height &&
           grid->style.ascii == area.style.ascii && grid->style.depth == area.style.depth &&
           grid->style.light == area.style.light;
}

static const Figure *shown_figure(const PlotPane *plot) {
    return plot->preview != NULL ? plot->preview : plot->figure;
}

static Viewport shown_viewport(const Explorer *explorer) {
    const State *state = explorer_state(explorer);
    Viewport viewport = explorer->plot.preview != NULL ? (Viewport){0} : explorer->plot.viewport;
    viewport.marks = state->marks.flags;
    viewport.mark_count = state->marks.flags != NULL ? state->dataset->table.rows : 0;
    return viewport;
}

/* The figure on cells, drawn again only when something has changed. NULL if there is none. */
static const CellGrid *plot_grid(Explorer *explorer) {
    PlotPane *plot = &explorer->plot;
    const Area area = area_inside(explorer->frames[PANE_PLOT]);
    const Figure *figure = shown_figure(plot);
    if (figure == NULL || plot->refusal != NULL || area.width == 0 || area.height == 0) {
        return NULL;
    }
    if (plot->grid_is_current && fits(&plot->grid, area)) {
        return &plot->grid;
    }

    const Viewport viewport = shown_viewport(explorer);
    Error error;
    arena_clear(&plot->grid_arena);
    plot->grid_is_new = true;
    plot->grid_is_current = pixels_lay_out(&explorer->pixels, area, figure, &viewport,
                                           &plot->grid_arena, &plot->grid, &error) == STATUS_OK;
    return plot->grid_is_current ? &plot->grid : NULL;
}

const PlotFrame *plot_frame(Explorer *explorer) {
    PlotPane *plot = &explorer->plot;
    const CellGrid *grid = plot->preview == NULL ? plot_grid(explorer) : NULL;
    const PlotFrame *frame =
        grid != NULL ? cells_frame_at(grid, (size_t)plot->cursor_column, (size_t)plot->cursor_line)
                     : NULL;
    if (frame == NULL) {
        return NULL;
    }

    /* A new cursor starts among rows in their middle, and elsewhere at the first mark. An old one
     * follows the axes as they move. */
    PlotCursor cursor = {(size_t)plot->cursor_column, (size_t)plot->cursor_line};
    if (!plot->has_cursor && frame_rows(frame) == NULL) {
        frame = grid->frames;
        cursor = (PlotCursor){0};
    }
    if (!plot->has_cursor && frame_rows(frame) != NULL) {
        cursor = (PlotCursor){frame->column + frame->width / 2, frame->line + frame->height / 2};
    }
    cursor = frame_hold(frame, cursor);
    plot->cursor_column = (int)cursor.column;
    plot->cursor_line = (int)cursor.line;
    return frame;
}

static Area draw_tab(Explorer *explorer, Area heading, Pen pen, const char *text, ptrdiff_t step) {
    const Area rest = paint_text(heading, pen, text);
    if (step != 0) {
        mouse_add_text(explorer, heading, rest, plot_switch_kind, (int)step);
    }
    return rest;
}

/* The tabs scroll so that the current one is in sight. */
static void draw_tabs(Explorer *explorer, Area heading) {
    const View *view = &explorer->plot.view;
    const PlotKind *kinds =
        view_kinds(explorer_state(explorer), view, engine_language(explorer->engine)->data_plots);
    const PlotKind *current = view_find_kind(kinds, view->kind) ?: kinds;
    const PlotKind *first = current;
    for (int used = (int)strlen(current->name) + 2 + (current[1].name != NULL); first > kinds;
         first--) {
        used += (int)strlen(first[-1].name) + 2;
        if (used + (first - 1 > kinds) > heading.width) {
            break;
        }
    }

    SCRATCH(scratch);
    if (first > kinds) {
        heading = draw_tab(explorer, heading, PEN_FAINT, area_glyph(heading, "◂", "<"),
                           first - 1 - current);
    }
    for (const PlotKind *kind = first; kind->name != NULL; kind++) {
        if (kind > current &&
            (int)strlen(kind->name) + 2 + (kind[1].name != NULL) > heading.width) {
            draw_tab(explorer, heading, PEN_FAINT, area_glyph(heading, "▸", ">"), kind - current);
            break;
        }
        heading = draw_tab(explorer, heading, kind == current ? PEN_CURSOR : PEN_FAINT,
                           arena_format(scratch, " %s ", kind->name), kind - current);
    }
}

static void draw_brush(const PlotPane *plot, Area inside) {
    const int left = int_min(plot->anchor_column, plot->cursor_column);
    const int right = int_max(plot->anchor_column, plot->cursor_column);
    const int top = int_min(plot->anchor_line, plot->cursor_line);
    const int bottom = int_max(plot->anchor_line, plot->cursor_line);
    for (int line = top; line <= bottom; line++) {
        for (int column = left; column <= right; column++) {
            paint_reverse(inside, column, line);
        }
    }
}

/* The data pane's row is shown in every panel, and named below unless the table has the focus. */
static void draw_linked_row(Explorer *explorer, const CellGrid *grid, Area frame) {
    const DataPane *data = &explorer->data;
    if (data->sheet.listing.count == 0 || data->lists_columns) {
        return;
    }
    const uint32_t row = data->sheet.listing.rows[data->place];
    const bool is_named = explorer->focus != PANE_DATA;
    SCRATCH(scratch);
    for (size_t index = 0; index < grid->frame_count; index++) {
        if (!is_named && frame_rows(&grid->frames[index]) != NULL) {
            paint_footer(frame, PEN_FAINT,
                         area_glyph(frame, "◉ the cursor's row", "@ the cursor's row"), false);
        }
        const Figure *figure = grid->frames[index].figure;
        FramePoint point;
        if (!frame_find_row(&grid->frames[index], row, &point)) {
            continue;
        }
        paint_text(area_part(area_inside(frame), (int)point.column, (int)point.line, 1, 1),
                   (Pen){INK_MARKED, A_BOLD}, area_glyph(frame, "◉", "@"));
        if (is_named && &grid->frames[index] == plot_frame(explorer)) {
            paint_footer(frame, PEN_PLAIN,
                         arena_format(scratch, "%s %s at %s, %s", area_glyph(frame, "◉", "@"),
                                      state_row_name(data->sheet.state, row, scratch),
                                      plot_axis_text(&figure->x, point.x).text,
                                      plot_axis_text(&figure->y, point.y).text),
                         false);
        }
    }
}

/* The mark under the cursor stands out, and its values are on the frame. */
static void draw_reading(Explorer *explorer, Area frame) {
    const PlotPane *plot = &explorer->plot;
    const Area inside = area_inside(frame);
    SCRATCH(scratch);
    PlotReading reading;
    if (!cells_read(&plot->grid,
                    (PlotCursor){(size_t)plot->cursor_column, (size_t)plot->cursor_line}, scratch,
                    &reading)) {
        return;
    }
    for (size_t cell = 0; cell < reading.tile_width; cell++) {
        paint_reverse(inside, (int)(reading.tile_column + cell), (int)reading.cursor.line);
    }
    if (reading.tile_width == 0) {
        paint_text(area_part(inside, (int)reading.cursor.column, (int)reading.cursor.line, 1, 1),
                   (Pen){INK_MARKED, A_BOLD}, area_glyph(frame, "◉", "@"));
    }
    paint_footer(frame, PEN_BOLD, reading.text, false);
}

static void draw_waiting(Explorer *explorer, Area inside) {
    SCRATCH(scratch);
    const Area room = area_part(inside, 1, (inside.height - 1) / 2, inside.width - 2, 2);
    paint_text(
        room, PEN_FAINT,
        arena_format(scratch, "Working out the %s plot", explorer->plot.view.kind ?: "main"));
    Progress progress;
    if (engine_progress(explorer->engine, &progress)) {
        BUFFER(bar);
        progress_add_bar(bar, progress.share, (size_t)room.width, room.style.ascii);
        paint_text(area_line(room, 1), PEN_FAINT, buffer_text(bar));
    }
}

void plot_draw(Explorer *explorer, Area frame, Area heading) {
    PlotPane *plot = &explorer->plot;
    const Area inside = area_inside(frame);
    draw_tabs(explorer, heading);
    if (plot->is_awaited && plot->preview == NULL) {
        draw_waiting(explorer, inside);
        return;
    }

    const CellGrid *grid = plot_grid(explorer);
    if (grid == NULL) {
        SCRATCH(scratch);
        Page page = {.arena = scratch, .width = (size_t)inside.width, .ascii = frame.style.ascii};
        page_add_words(&page, TONE_FAINT, " ", plot->refusal ?: plot->problem ?: "");
        paint_page(inside, &page, 0);
        return;
    }
    const Viewport viewport = shown_viewport(explorer);
    pixels_paint(&explorer->pixels, inside, shown_figure(plot), &viewport, grid);
    plot->drawings_shown += plot->grid_is_new;
    plot->grid_is_new = false;

    const bool pointing = explorer->focus == PANE_PLOT && plot->has_cursor;
    if (plot->preview == NULL && (pointing || explorer->focus == PANE_DATA)) {
        draw_linked_row(explorer, grid, frame);
    }
    const PlotFrame *pointed = pointing ? plot_frame(explorer) : NULL;
    if (plot->brushing) {
        draw_brush(plot, inside);
    } else if (pointed != NULL && frame_rows(pointed) == NULL) {
        draw_reading(explorer, frame);
    } else if (pointed != NULL) {
        paint_reverse(inside, plot->cursor_column, plot->cursor_line);
    }
}
