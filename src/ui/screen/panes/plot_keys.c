/* What keys do in the plot pane: the cursor, the brush, zooming and turning. */
#include "../explorer.h"

#include "base/macros.h"
#include "base/text.h"

typedef enum Direction {
    LEFT,
    RIGHT,
    UP,
    DOWN,
} Direction;

static const int across[] = {[LEFT] = -1, [RIGHT] = 1, [UP] = 0, [DOWN] = 0};
static const int down[] = {[LEFT] = 0, [RIGHT] = 0, [UP] = -1, [DOWN] = 1};
static const double turn_degrees = 10;
static const double zoom_factor = 1.5;
static const double pan_share = 0.2;

static const PlotPoints *rows_in(const PlotFrame *frame) {
    const PlotPoints *points = frame != NULL ? figure_points(frame->figure) : NULL;
    return points != NULL && points->rows != NULL ? points : NULL;
}

static bool is_solid(const PlotFrame *frame) {
    return rows_in(frame) != NULL && rows_in(frame)->z.values != NULL;
}

/* Rounded to a thousandth of the range, so that the script stays readable. */
static const char *spell_range(double first, double second, Arena *arena) {
    const double unit = pow(10, floor(log10(fabs(second - first))) - 3);
    const double low = floor(fmin(first, second) / unit) * unit;
    const double high = ceil(fmax(first, second) / unit) * unit;
    return arena_format(arena, "%.14g,%.14g", low, high);
}

static const char *spell_panel(const Explorer *explorer, size_t panel, Arena *arena) {
    return explorer->plot.figure->panel_count > 0 ? arena_format(arena, " panel=%zu", panel + 1)
                                                  : "";
}

static void add_axis_zoom(Buffer *line, const char *values, const char *ranks, double from,
                          double to, bool by_rank) {
    SCRATCH(scratch);
    if (from != to && by_rank) {
        buffer_format(line, " %s=%.0f,%.0f", ranks, from + 1.5, to + 0.5);
    } else if (from != to) {
        buffer_format(line, " %s=%s", values, spell_range(from, to, scratch));
    }
}

/* The plot moves at once, and the command only records where it has got to. */
static void record_viewport(Explorer *explorer) {
    PlotPane *plot = &explorer->plot;
    const Viewport *viewport = &plot->viewport;
    const PlotWindow *window = &viewport->window;
    SCRATCH(scratch);
    BUFFER(line);
    plot->grid_is_current = false;

    const PlotFrame *frame = plot_frame(explorer);
    if (is_solid(frame)) {
        buffer_format(line, " yaw=%.0f pitch=%.0f",
                      (frame->figure->yaw + viewport->yaw) * 180 / M_PI,
                      (frame->figure->pitch + viewport->pitch) * 180 / M_PI);
    }
    if (viewport->zoomed) {
        add_axis_zoom(line, "x", "columns", window->left, window->right, viewport->by_rank[0]);
        add_axis_zoom(line, "y", "rows", window->bottom, window->top, viewport->by_rank[1]);
        buffer_add(line, spell_panel(explorer, viewport->panel, scratch));
    }
    if (explorer_state(explorer)->view.zoom.unnamed) {
        buffer_add(line, " names=no");
    }
    explorer_run_live(explorer, "zoom%s", buffer_text(line));
}

static void point_at(Explorer *explorer, int column, int line) {
    PlotPane *plot = &explorer->plot;
    plot->has_cursor = true;
    plot->cursor_column = int_clamp(column, 0, (int)plot->grid.width - 1);
    plot->cursor_line = int_clamp(line, 0, (int)plot->grid.height - 1);

    FramePoint point;
    const PlotFrame *frame = plot_frame(explorer);
    if (frame != NULL &&
        frame_nearest(frame, (size_t)plot->cursor_column, (size_t)plot->cursor_line, &point)) {
        data_show_row(&explorer->data, point.row);
    }
}

static void move_window(Explorer *explorer, int direction, double share) {
    const PlotFrame *frame = plot_frame(explorer);
    if (frame != NULL) {
        viewport_pan(&explorer->plot.viewport, frame, share * across[direction],
                     -share * down[direction]);
        record_viewport(explorer);
    }
}

static void pan(Explorer *explorer, int direction) {
    move_window(explorer, direction, pan_share);
}

static bool is_cut(const PlotFrame *frame, size_t axis) {
    return frame != NULL &&
           frame->lists[axis].end - frame->lists[axis].begin < frame->lists[axis].count;
}

static void turn_page(Explorer *explorer, int direction) {
    if (is_cut(plot_frame(explorer), 1)) {
        move_window(explorer, direction, 1);
    }
}

/* Arrows turn a solid scatter and move the cursor on a flat one. Elsewhere they change the tab, and
 * scroll a list. */
static void steer(Explorer *explorer, int direction) {
    PlotPane *plot = &explorer->plot;
    const PlotFrame *frame = plot_frame(explorer);
    if (is_solid(frame) && !plot->brushing) {
        plot->viewport.yaw += across[direction] * turn_degrees * M_PI / 180;
        plot->viewport.pitch += down[direction] * turn_degrees * M_PI / 180;
        record_viewport(explorer);
    } else if (rows_in(frame) != NULL) {
        point_at(explorer, plot->cursor_column + 2 * across[direction] * plot->has_cursor,
                 plot->cursor_line + down[direction] * plot->has_cursor);
    } else if (across[direction] != 0) {
        plot_switch_kind(explorer, across[direction]);
    } else if (is_cut(frame, 1)) {
        pan(explorer, direction);
    }
}

static void zoom(Explorer *explorer, int inwards) {
    PlotPane *plot = &explorer->plot;
    const PlotFrame *frame = plot_frame(explorer);
    if (frame != NULL) {
        viewport_zoom(&plot->viewport, frame, inwards ? zoom_factor : 1 / zoom_factor,
                      (size_t)plot->cursor_column, (size_t)plot->cursor_line);
        record_viewport(explorer);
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

    if (is_solid(frame)) {
        add_row_numbers(line, table, marks);
    } else {
        buffer_format(line, "box=%s,%s%s", spell_range(box.left, box.right, scratch),
                      spell_range(box.bottom, box.top, scratch),
                      spell_panel(explorer, frame->panel, scratch));
    }
    explorer_run(explorer, "mark %s", buffer_text(line));
    explorer_notify(explorer, "a makes a column of the marked rows, r keeps only them, X clears.");
}

static void brush(Explorer *explorer, int argument UNUSED) {
    PlotPane *plot = &explorer->plot;
    const PlotFrame *frame = plot_frame(explorer);
    if (rows_in(frame) == NULL) {
        explorer_notify(explorer, "Only a plot of rows can be brushed. Try a scatter.");
    } else if (plot->brushing) {
        plot->brushing = false;
        finish_brush(explorer, frame);
    } else {
        point_at(explorer, plot->cursor_column, plot->cursor_line);
        plot->brushing = true;
        plot->anchor_column = plot->cursor_column;
        plot->anchor_line = plot->cursor_line;
    }
}

static void accept_brush(Explorer *explorer, int argument) {
    if (explorer->plot.brushing) {
        brush(explorer, argument);
    }
}

static void keep_marks(Explorer *explorer, int filters) {
    SCRATCH(scratch);
    const Table *table = &explorer->data.sheet.table;
    const char *name = "marked";
    for (size_t number = 2; table_position(table, name) < table->column_count; number++) {
        name = arena_format(scratch, "marked%zu", number);
    }
    if (filters) {
        /* The filter comes last, so that its answer stays in sight and one undo takes it back. */
        explorer_run(explorer, "mark into=%s; mark; filter %s == \"yes\"", name, name);
    } else {
        prompt_open_command(explorer, arena_format(scratch, "mark into=%s", name));
    }
}

static void back_out(Explorer *explorer, int argument UNUSED) {
    explorer->zoomed &= explorer->plot.brushing;
    explorer->plot.has_cursor &= explorer->plot.brushing;
    explorer->plot.brushing = false;
}

static void assign_chosen(Explorer *explorer, const char *column) {
    plot_assign(explorer, explorer->plot.choosing, column);
}

static void choose_column(Explorer *explorer, int role) {
    static const char *const titles[] = {"Across", "Upwards", "In depth", "Colour by"};
    explorer->plot.choosing = (PlotRole)role;
    overlay_choose_column(explorer, titles[role], role != ROLE_COLOR, "(the usual)", assign_chosen);
}

static void click(Explorer *explorer, int column, int line) {
    if (line > 0 && rows_in(plot_frame(explorer)) != NULL) {
        point_at(explorer, column - 1, line - 1);
    }
}

/* The box begins where the click left the cursor. */
static void drag(Explorer *explorer, int column, int line, bool ends) {
    if (rows_in(plot_frame(explorer)) == NULL) {
        return;
    }
    if (!explorer->plot.brushing) {
        brush(explorer, 0);
    }
    point_at(explorer, column - 1, line - 1);
    if (ends) {
        brush(explorer, 0);
    }
}

static void wheel(Explorer *explorer, int column, int line, bool up) {
    if (is_cut(plot_frame(explorer), 1)) {
        pan(explorer, up ? UP : DOWN);
    } else {
        click(explorer, column, line);
        zoom(explorer, up);
    }
}

static const PlotFrame *drawn_frame(const Explorer *explorer) {
    const PlotPane *plot = &explorer->plot;
    return plot->grid_is_current
               ? cells_frame_at(&plot->grid, (size_t)plot->cursor_column, (size_t)plot->cursor_line)
               : NULL;
}

static bool has_marks(const Explorer *explorer) {
    return explorer_state(explorer)->marks.count > 0;
}

static bool lacks_marks(const Explorer *explorer) {
    return !has_marks(explorer);
}

static bool shows_unmarked_rows(const Explorer *explorer) {
    return lacks_marks(explorer) && rows_in(drawn_frame(explorer)) != NULL;
}

static bool shows_solid(const Explorer *explorer) {
    return is_solid(drawn_frame(explorer));
}

static bool hides_rows(const Explorer *explorer) {
    return is_cut(drawn_frame(explorer), 1);
}

static bool hides_columns(const Explorer *explorer) {
    return is_cut(drawn_frame(explorer), 0);
}

static const Binding bindings[] = {
    {{KEY_LEFT, 'h'},
     "←→↑↓ h j k l",
     "move the cursor, which names the nearest row; turn a 3-D scatter",
     "turn",
     .act = steer,
     LEFT,
     shows_solid},
    {{KEY_RIGHT, 'l'}, .act = steer, RIGHT},
    {{KEY_UP, 'k'}, .act = steer, UP},
    {{KEY_DOWN, 'j'}, .act = steer, DOWN},
    {{'+'}, "+ -", "zoom in or out at the cursor", "zoom", .act = zoom, 1, lacks_marks},
    {{'-'}, .act = zoom, 0},
    {{'K', KEY_SR},
     "J K",
     "pan down or up, or scroll the rows; Shift and the arrows do too",
     "more rows",
     .act = pan,
     UP,
     hides_rows},
    {{'J', KEY_SF}, .act = pan, DOWN},
    {{'H', KEY_SLEFT},
     "H L",
     "pan sideways, or scroll the columns",
     "more columns",
     .act = pan,
     LEFT,
     hides_columns},
    {{'L', KEY_SRIGHT}, .act = pan, RIGHT},
    {{KEY_NPAGE}, "PgUp PgDn", "scroll the rows by a page", .act = turn_page, DOWN},
    {{KEY_PPAGE}, .act = turn_page, UP},
    {{'0'}, "0", "show the whole plot again", .command = "zoom"},
    {{'x'},
     "x y Z",
     "choose the column across, upwards or in depth",
     "axis",
     .act = choose_column,
     ROLE_X,
     shows_unmarked_rows},
    {{'y'}, .act = choose_column, ROLE_Y},
    {{'Z'}, .act = choose_column, ROLE_Z},
    {{'C'},
     "C",
     "choose the column to colour by",
     "colour",
     .act = choose_column,
     ROLE_COLOR,
     shows_unmarked_rows},
    {{'b', ' '},
     "b Space",
     "start a box; again, or Enter, to mark its rows in every pane",
     "brush",
     .act = brush,
     .is_timely = shows_unmarked_rows},
    {{'\r', '\n', KEY_ENTER}, .act = accept_brush},
    {{'a'}, "a", "make a column of the marked rows", "column", .act = keep_marks, 0, has_marks},
    {{'r'}, "r", "keep only the marked rows", "keep only", .act = keep_marks, 1, has_marks},
    {{'X'}, "X", "clear the marks", "clear", .command = "mark", .is_timely = has_marks},
    {{KEY_ESCAPE}, .act = back_out},
    {{0}},
};

const Pane plot_pane = {"3 Plot", plot_draw, click, bindings, drag, wheel};
