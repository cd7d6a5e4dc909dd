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
static const double zoom_factor = 1.5;

/* Sideways, panels that have no room come before the numbers of those that do. */
static void pan(Explorer *explorer, int direction) {
    const PlotFrame *frame = plot_frame(explorer);
    if (across[direction] != 0 && plot_hides_panels(&explorer->plot) && !frame_is_cut(frame, 0) &&
        frame_rows(frame) == NULL) {
        plot_turn_panels(explorer, across[direction]);
    } else {
        plot_pan(explorer, PLOT_PAN_SHARE * across[direction], PLOT_PAN_SHARE * down[direction]);
    }
}

static void turn_page(Explorer *explorer, int direction) {
    if (frame_is_cut(plot_frame(explorer), 1)) {
        plot_pan(explorer, 0, down[direction]);
    } else {
        plot_turn_panels(explorer, down[direction]);
    }
}

static void steer(Explorer *explorer, int direction) {
    if (frame_is_solid(plot_frame(explorer)) && !explorer->plot.brushing) {
        plot_turn(explorer, across[direction], down[direction]);
    } else {
        plot_move_cursor(explorer, across[direction], down[direction]);
    }
}

static void zoom(Explorer *explorer, int inwards) {
    plot_zoom(explorer, inwards ? zoom_factor : 1 / zoom_factor);
}

static void accept_brush(Explorer *explorer, int argument) {
    if (explorer->plot.brushing) {
        plot_brush(explorer, argument);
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

/* Of the axes that can be logarithmic: x, y, both, and then neither. */
static void switch_log(Explorer *explorer, int argument UNUSED) {
    const PlotFrame *frame = plot_frame(explorer);
    View view = explorer->plot.view;
    const bool on_x = frame != NULL && figure_can_take_logarithms(frame->figure, true);
    const bool on_y = frame != NULL && figure_can_take_logarithms(frame->figure, false);
    const char *const choices[] = {on_x ? "x" : NULL, on_y ? "y" : NULL,
                                   on_x && on_y ? "xy" : NULL};

    const char *next = NULL;
    for (size_t index = COUNT_OF(choices); index-- > 0;) {
        if (choices[index] != NULL && text_equal(choices[index], view.log ?: "")) {
            break;
        }
        next = choices[index] ?: next;
    }
    if (next == NULL && view.log == NULL) {
        explorer_notify(explorer, "Neither axis of this plot can be logarithmic.");
        return;
    }
    view.log = next;
    plot_ask(explorer, view);
}

static void choose_column(Explorer *explorer, int role) {
    static const char *const titles[] = {"Across", "Upwards", "In depth", "Colour by"};
    explorer->plot.choosing = (PlotRole)role;
    overlay_choose_column(explorer, titles[role], role != ROLE_COLOR, "(the usual)", assign_chosen);
}

static void click(Explorer *explorer, int column, int line) {
    if (line > 0) {
        plot_point_at(explorer, column - 1, line - 1);
    }
}

/* The box begins where the click left the cursor. */
static void drag(Explorer *explorer, int column, int line, bool ends) {
    if (frame_rows(plot_frame(explorer)) == NULL) {
        return;
    }
    if (!explorer->plot.brushing) {
        plot_brush(explorer, 0);
    }
    plot_point_at(explorer, column - 1, line - 1);
    if (ends) {
        plot_brush(explorer, 0);
    }
}

static void wheel(Explorer *explorer, int column, int line, bool up) {
    if (frame_is_cut(plot_frame(explorer), 1)) {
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
    return lacks_marks(explorer) && frame_rows(drawn_frame(explorer)) != NULL;
}

static bool can_mark(const Explorer *explorer) {
    const PlotFrame *frame = drawn_frame(explorer);
    return shows_unmarked_rows(explorer) ||
           (frame != NULL && figure_count_branches(frame->figure) > 0);
}

static bool shows_values(const Explorer *explorer) {
    return frame_has_values(drawn_frame(explorer));
}

static bool shows_solid(const Explorer *explorer) {
    return frame_is_solid(drawn_frame(explorer));
}

static bool hides_rows(const Explorer *explorer) {
    return frame_is_cut(drawn_frame(explorer), 1);
}

static bool hides_columns(const Explorer *explorer) {
    return frame_is_cut(drawn_frame(explorer), 0) || plot_hides_panels(&explorer->plot);
}

static const Binding bindings[] = {
    {{KEY_LEFT, 'h'},
     "←→↑↓ h j k l",
     "move the cursor, which names the nearest row; turn a 3-D scatter",
     "turn",
     .act = steer,
     LEFT,
     shows_solid},
    {{KEY_RIGHT, 'l'},
     "←→↑↓",
     "on other plots, read the value of each bar, tile or point",
     "values",
     .act = steer,
     RIGHT,
     shows_values},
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
     "pan sideways, or scroll the columns or the panels",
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
    {{'g'}, "g", "make the x axis logarithmic, the y axis, both or neither", .act = switch_log},
    {{'e'},
     "e",
     "on a radar, show each cluster's members in turn",
     "each cluster",
     .act = plot_switch_cluster,
     .is_timely = plot_shows_radar},
    {{'b', ' '},
     "b Space",
     "start a box, and again or Enter to mark it; mark a tree's branch",
     "brush",
     .act = plot_brush,
     .is_timely = can_mark},
    {{'\r', '\n', KEY_ENTER}, .act = accept_brush},
    {{'a'}, "a", "make a column of the marked rows", "column", .act = keep_marks, 0, has_marks},
    {{'r'}, "r", "keep only the marked rows", "keep only", .act = keep_marks, 1, has_marks},
    {{KEY_ESCAPE}, .act = back_out},
    {{0}},
};

const Pane plot_pane = {"3 Plot", plot_draw, click, bindings, drag, wheel};
