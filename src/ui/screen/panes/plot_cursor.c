/* The cursor, which names a row or reads a value, and the brush. */
#include "../explorer.h"

#include "base/macros.h"

static PlotCursor cursor_of(const PlotPane *plot) {
    return (PlotCursor){(size_t)plot->cursor_column, (size_t)plot->cursor_line};
}

/* A box stays within the axes that it began in. */
void plot_point_at(Explorer *explorer, int column, int line) {
    PlotPane *plot = &explorer->plot;
    const PlotFrame *frame = plot_frame(explorer);
    if (frame == NULL) {
        return;
    }
    PlotCursor cursor = {(size_t)int_max(column, 0), (size_t)int_max(line, 0)};
    frame = plot->brushing ? frame : cells_frame_at(&plot->grid, cursor.column, cursor.line);
    cursor = frame_hold(frame, cursor);

    SCRATCH(scratch);
    FramePoint point;
    PlotReading reading;
    if (frame_nearest(frame, cursor.column, cursor.line, &point)) {
        data_show_row(&explorer->data, point.row);
    } else if (cells_read(&plot->grid, cursor, scratch, &reading)) {
        cursor = reading.cursor;
    }
    plot->has_cursor = true;
    plot->cursor_column = (int)cursor.column;
    plot->cursor_line = (int)cursor.line;
}

/* The middle of the name that follows those of `before`, in cells from the start of the list. */
static int next_name(PlotList before, PlotList after, int step, size_t length, bool is_ranked) {
    const double shown = (double)(after.end - after.begin);
    const double first = is_ranked ? 0 : (double)before.end - (double)after.begin;
    const double last = is_ranked ? shown - 1 : (double)before.begin - 1 - (double)after.begin;
    return (int)(((step > 0 ? first : last) + 0.5) / shown * (double)length);
}

/* Past the last mark, the plot turns a page: of its names, or else of its panels. */
static void go_past_edge(Explorer *explorer, const PlotFrame *frame, int right, int down) {
    PlotPane *plot = &explorer->plot;
    const int step = right + down;
    const PlotList before = frame->lists[down != 0];
    const PlotAxis *axis = down != 0 ? &frame->figure->y : &frame->figure->x;

    if (step > 0 ? before.end < before.count : before.begin > 0) {
        plot_pan(explorer, right, down);
        if ((frame = plot_frame(explorer)) != NULL) {
            const int offset = next_name(before, frame->lists[down != 0], step,
                                         down != 0 ? frame->height : frame->width,
                                         before.by_rank && axis->ranking != NULL);
            plot_point_at(explorer, down != 0 ? plot->cursor_column : (int)frame->column + offset,
                          down != 0 ? (int)frame->line + offset : plot->cursor_line);
        }
    } else if ((right != 0 || !plot->figure->shared_axes) && plot_turn_panels(explorer, step)) {
        const int edge = step > 0 ? 0 : (int)(plot->grid.width + plot->grid.height);
        plot_point_at(explorer, down != 0 ? plot->cursor_column : edge,
                      down != 0 ? edge : plot->cursor_line);
    }
}

void plot_move_cursor(Explorer *explorer, int right, int down) {
    PlotPane *plot = &explorer->plot;
    const PlotFrame *frame = plot_frame(explorer);
    if (frame == NULL) {
        return;
    }
    SCRATCH(scratch);
    PlotReading reading = {.cursor = cursor_of(plot)};
    if (frame_rows(frame) == NULL && !cells_read(&plot->grid, reading.cursor, scratch, &reading)) {
        /* With nothing to stand on, as on a silhouette, the keys only scroll. */
        if (down != 0 && frame_is_cut(frame, 1)) {
            plot_pan(explorer, 0, down * PLOT_PAN_SHARE);
        }
    } else if (!plot->has_cursor || cells_step(&plot->grid, right, down, &reading.cursor)) {
        plot_point_at(explorer, (int)reading.cursor.column, (int)reading.cursor.line);
    } else if (!plot->brushing) {
        go_past_edge(explorer, frame, right, down);
    }
}

/* On a turned scatter a box has no coordinates of its own, so its rows are listed. */
static void add_row_numbers(Buffer *line, const Table *table, const uint8_t *marks) {
    const char *separator = "rows=";
    for (size_t row = 0; row < table->rows; row++) {
        if (marks[row]) {
            buffer_format(line, "%s%zu", separator, table_row_number(table, row));
            separator = ",";
        }
    }
}

static void finish_brush(Explorer *explorer, const PlotFrame *frame) {
    const PlotPane *plot = &explorer->plot;
    const Table *table = &explorer->data.sheet.table;
    SCRATCH(scratch);
    BUFFER(line);
    PlotWindow box;
    uint8_t *marks = ARENA_ARRAY(scratch, uint8_t, table->rows);
    if (marks == NULL || frame_brush(frame, (size_t)plot->anchor_column, (size_t)plot->anchor_line,
                                     (size_t)plot->cursor_column, (size_t)plot->cursor_line, marks,
                                     table->rows, &box) == 0) {
        explorer_notify(explorer, "There are no rows in that box.");
        return;
    }

    if (frame_is_solid(frame)) {
        add_row_numbers(line, table, marks);
    } else {
        buffer_format(line, "box=%s,%s%s",
                      plot_spell_range(&frame->figure->x, box.left, box.right, scratch),
                      plot_spell_range(&frame->figure->y, box.bottom, box.top, scratch),
                      plot_spell_panel(plot, frame->panel, scratch));
    }
    explorer_run(explorer, "mark %s", buffer_text(line));
}

void plot_brush(Explorer *explorer, int argument UNUSED) {
    PlotPane *plot = &explorer->plot;
    const PlotFrame *frame = plot_frame(explorer);
    SCRATCH(scratch);
    PlotReading reading;
    if (frame != NULL && cells_read(&plot->grid, cursor_of(plot), scratch, &reading) &&
        reading.branch > 0) {
        plot_point_at(explorer, (int)reading.cursor.column, (int)reading.cursor.line);
        explorer_run(explorer, "mark branch=%zu", reading.branch);
    } else if (frame == NULL || frame_rows(frame) == NULL) {
        explorer_notify(explorer, "Only a plot of rows or a tree can be marked. Try a scatter.");
    } else if (plot->brushing) {
        plot->brushing = false;
        finish_brush(explorer, frame);
    } else {
        plot_point_at(explorer, plot->cursor_column, plot->cursor_line);
        plot->brushing = true;
        plot->anchor_column = plot->cursor_column;
        plot->anchor_line = plot->cursor_line;
    }
}
