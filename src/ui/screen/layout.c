/* Sharing out the screen. An analysis has one arrangement for each size of screen, whichever of its
 * panes has the focus, so that the plot holds still. */
#include "explorer.h"

enum {
    /* Below either, only the focused pane is shown. */
    NARROWEST_STACK = 30,
    LOWEST_STACK = 10,

    /* Below either, the table is shown alone, and so is a lesson. */
    NARROWEST_SPLIT = 60,
    LOWEST_SPLIT = 14,

    /* From both on, the table and the parameters stand beside an analysis. */
    NARROWEST_SIDEBAR = 116,
    LOWEST_SIDEBAR = 28,

    LOWEST_WITH_HELP = 18, /* from here on, the strip of parameters explains the chosen one */
    OUTPUT_SLACK = 3,      /* the lines that a plot lends; at 80 by 24 it keeps half the screen */
    BORDERS = 2,
};

static Area take_bottom(Area *area, int height) {
    const Area taken = area_part(*area, 0, area->height - height, area->width, height);
    area->height -= taken.height;
    return taken;
}

static Area take_left(Area *area, int width) {
    const Area taken = area_part(*area, 0, 0, width, area->height);
    *area = area_part(*area, width, 0, area->width, area->height);
    return taken;
}

static int lines_needed(Explorer *explorer, Area room) {
    return output_latest_height(&explorer->output, room.width - BORDERS, room.style.ascii);
}

static void arrange_start(Explorer *explorer, Area body) {
    const int needed = lines_needed(explorer, body);
    const bool is_news =
        explorer_state(explorer)->dataset == NULL || explorer->output.room == ROOM_ALL;
    explorer->frames[PANE_OUTPUT] =
        take_bottom(&body, needed > 0 && is_news ? int_min(needed + BORDERS, body.height / 2) : 0);
    explorer->frames[PANE_START] = body;
}

/* Puts the output at the foot of `column`. False if it takes all of it, as a long answer that
 * brought no plot does. */
static bool place_output(Explorer *explorer, Area *column, bool boxed) {
    OutputPane *output = &explorer->output;
    const int edges = boxed ? BORDERS : 1;
    const int usual = int_max(column->height / 4, edges + 1);
    const int most = usual + (column->height >= LOWEST_WITH_HELP ? OUTPUT_SLACK : 0);
    const int wanted =
        edges + (output->room == ROOM_ALL
                     ? lines_needed(explorer, *column)
                     : output_vital_height(output, column->width - BORDERS, column->style.ascii));

    if (output->room == ROOM_ALL && wanted > most) {
        explorer->frames[PANE_OUTPUT] = *column;
        return false;
    }
    explorer->frames[PANE_OUTPUT] = take_bottom(column, int_clamp(wanted, usual, most));
    explorer->unboxed[PANE_OUTPUT] = !boxed;
    return true;
}

/* A table that is being read spans the screen. It then shows more columns, and any terminal can
 * scroll it by a row without being sent the other rows again. */
static void arrange_under_table(Explorer *explorer, Area body) {
    const int table = int_max(body.height * 2 / 5, int_min(body.height / 2, 12));
    const Area whole = body;
    const Area below = take_bottom(&body, body.height - table);
    Area plot = below;
    Area side = take_left(&plot, int_clamp(body.width * 2 / 5, 28, 64));
    const int parameters = parameters_height(explorer) + BORDERS;
    const int needed = lines_needed(explorer, side) + BORDERS;

    Area *frames = explorer->frames;
    const bool overflows = explorer->output.room != ROOM_USUAL && needed > side.height;
    if (overflows && explorer->focus == PANE_OUTPUT &&
        lines_needed(explorer, below) + BORDERS > below.height) {
        frames[PANE_OUTPUT] = whole;
        return;
    }
    frames[PANE_DATA] = body;
    if (overflows) {
        frames[PANE_OUTPUT] = below;
        return;
    }
    if (parameters <= side.height / 3 && parameters + needed <= side.height) {
        frames[PANE_PARAMETERS] = take_bottom(&side, parameters);
    }
    frames[PANE_OUTPUT] = side;
    frames[PANE_PLOT] = plot;
}

/* The plot spans the screen, over a strip of parameters and the answer. */
static void arrange_stack(Explorer *explorer, Area body, bool teaches) {
    Area *frames = explorer->frames;
    const int strip = body.height >= LOWEST_WITH_HELP ? 2 : 1;
    const bool shows_plot = place_output(explorer, &body, false);
    if (teaches) {
        frames[PANE_LESSON] = take_left(&body, body.width * 2 / 5 + BORDERS);
    }
    if (!shows_plot) {
        frames[PANE_OUTPUT] = body;
        return;
    }
    frames[PANE_PARAMETERS] = take_bottom(&body, strip);
    explorer->unboxed[PANE_PARAMETERS] = true;
    frames[PANE_PLOT] = body;
}

static void arrange_with_sidebar(Explorer *explorer, Area body, bool teaches) {
    Area *frames = explorer->frames;
    Area side = take_left(&body, int_min(body.width * 3 / 10, 64));
    const int parameters = int_max(parameters_height(explorer) + BORDERS, body.height / 4);
    frames[PANE_PARAMETERS] = take_bottom(&side, int_min(parameters, body.height / 2));
    frames[teaches ? PANE_LESSON : PANE_DATA] = side;
    if (place_output(explorer, &body, true)) {
        frames[PANE_PLOT] = body;
    }
}

static bool has_room(Area body, int width, int height) {
    return body.width >= width && body.height >= height;
}

/* The output is read in the arrangement that it was entered from. */
static void arrange_body(Explorer *explorer, Area body) {
    const PaneName leader =
        explorer->focus == PANE_OUTPUT ? explorer->before_output.focus : explorer->focus;
    const bool starts = explorer->focus == PANE_START || explorer_state(explorer)->dataset == NULL;
    const bool splits = has_room(body, NARROWEST_SPLIT, LOWEST_SPLIT);
    const bool teaches = engine_session(explorer->engine)->lesson != NULL && splits;
    const bool is_analysis = !starts && leader != PANE_DATA && leader != PANE_LESSON;

    if (explorer->zoomed ||
        !(splits || (is_analysis && has_room(body, NARROWEST_STACK, LOWEST_STACK)))) {
        explorer->frames[explorer->focus] = body;
    } else if (starts) {
        arrange_start(explorer, body);
    } else if (leader == PANE_DATA) {
        arrange_under_table(explorer, body);
    } else if (has_room(body, NARROWEST_SIDEBAR, LOWEST_SIDEBAR)) {
        arrange_with_sidebar(explorer, body, teaches);
    } else {
        arrange_stack(explorer, body, teaches);
    }
}

void explorer_arrange(Explorer *explorer) {
    const CellStyle style = terminal_style(&engine_session(explorer->engine)->settings);
    const Area screen = {0, 0, COLS, LINES, style};
    const Area body = area_part(screen, 0, 1, screen.width, screen.height - 2);

    explorer->screen = screen;
    for (PaneName pane = 0; pane < PANES; pane++) {
        explorer->frames[pane] = area_part(body, 0, 0, 0, 0);
        explorer->unboxed[pane] = false;
    }
    arrange_body(explorer, body);
}

bool explorer_output_wants_focus(Explorer *explorer) {
    explorer_arrange(explorer);
    const Area frame = explorer->frames[PANE_OUTPUT];
    if (explorer->focus == PANE_DATA) {
        return lines_needed(explorer, frame.height > 0 ? frame : explorer->screen) + BORDERS >
               frame.height;
    }
    const bool is_at_plot = explorer->focus == PANE_PARAMETERS || explorer->focus == PANE_PLOT;
    return is_at_plot && frame.height > 0 && explorer->frames[PANE_PLOT].height == 0;
}
