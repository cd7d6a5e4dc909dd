#include "explorer.h"

enum {
    /* Below either, only the focused pane is shown. */
    NARROWEST_SPLIT = 60,
    LOWEST_SPLIT = 14,
    LEAST_OUTPUT = 7,
    LEAST_PARAMETERS = 5,
    LEAST_PLOT = 9,
    READING_WIDTH = 80, /* what a long answer is given while it is being read */
    STRIP_HEIGHT = 3,   /* a frame around one line */
};

static void arrange_start(Explorer *explorer, Area body) {
    const int needed = output_latest_height(&explorer->output, body.width - 2, body.style.ascii);
    const bool is_news =
        explorer_state(explorer)->dataset == NULL || explorer->output.room == ROOM_ALL;
    const int output = needed > 0 && is_news ? int_min(needed + 2, body.height / 2) : 0;
    explorer->frames[PANE_START] = area_part(body, 0, 0, body.width, body.height - output);
    explorer->frames[PANE_OUTPUT] = area_part(body, 0, body.height - output, body.width, output);
}

/* Output that brought no plot may take the plot's place. While a value is being stepped the panes
 * hold still. */
static int output_height(Explorer *explorer, Area column) {
    OutputPane *output = &explorer->output;
    const int needed = output_latest_height(output, column.width - 2, column.style.ascii) + 2;
    const int usual = explorer->focus == PANE_PLOT ? int_max(STRIP_HEIGHT + 1, column.height / 5)
                                                   : int_max(LEAST_OUTPUT, column.height * 3 / 10);

    if (output->room == ROOM_ALL || explorer->focus == PANE_OUTPUT) {
        const int height =
            int_max(needed, explorer->focus == PANE_OUTPUT ? column.height / 2 : usual);
        return height > column.height - LEAST_PLOT ? column.height : height;
    }
    return output->room == ROOM_HALF && explorer->focus != PANE_PLOT
               ? int_clamp(needed, usual, column.height / 2)
               : usual;
}

static int left_width(Area body) {
    return int_clamp(body.width * 2 / 5, 28, 64);
}

/* A table that is being read spans the screen. It then shows more columns, and any terminal can
 * scroll it by a row without being sent the other rows again. */
static void arrange_under_table(Explorer *explorer, Area body) {
    const int table = int_max(body.height * 2 / 5, int_min(body.height / 2, 12));
    const Area below = area_part(body, 0, table, body.width, body.height);
    const int left = left_width(body);
    const int wanted = parameters_height(explorer) + 2;
    const int parameters = wanted <= below.height / 3 ? wanted : STRIP_HEIGHT;

    Area *frames = explorer->frames;
    frames[PANE_DATA] = area_part(body, 0, 0, body.width, table);
    if ((explorer->output.room == ROOM_ALL || explorer->output.room == ROOM_WIDE) &&
        output_latest_height(&explorer->output, left - 2, body.style.ascii) + 2 >
            below.height - parameters) {
        frames[PANE_OUTPUT] = below;
        return;
    }
    frames[PANE_PARAMETERS] = area_part(below, 0, 0, left, parameters);
    frames[PANE_OUTPUT] = area_part(below, 0, parameters, left, below.height);
    frames[PANE_PLOT] = area_part(below, left, 0, below.width, below.height);
}

static void arrange_panes(Explorer *explorer, Area body) {
    const int left = left_width(body);
    const Area first = area_part(body, 0, 0, left, body.height);
    const Area second = area_part(body, left, 0, body.width - left, body.height);
    const bool teaches = engine_session(explorer->engine)->lesson != NULL;
    const int parameters = int_clamp(parameters_height(explorer) + 2, LEAST_PARAMETERS,
                                     teaches ? body.height / 4 : (body.height + 1) * 2 / 5);
    const int output = output_height(explorer, second);

    Area *frames = explorer->frames;
    if (explorer->focus == PANE_OUTPUT && output == body.height && second.width < READING_WIDTH) {
        frames[PANE_OUTPUT] = body;
        return;
    }
    frames[teaches ? PANE_LESSON : PANE_DATA] =
        area_part(first, 0, 0, left, body.height - parameters);
    frames[PANE_PARAMETERS] = area_part(first, 0, body.height - parameters, left, parameters);
    frames[PANE_PLOT] = area_part(second, 0, 0, second.width, body.height - output);
    frames[PANE_OUTPUT] = area_part(second, 0, body.height - output, second.width, output);
}

void explorer_arrange(Explorer *explorer) {
    const CellStyle style = terminal_style(&engine_session(explorer->engine)->settings);
    const Area screen = {0, 0, COLS, LINES, style};
    const Area body = area_part(screen, 0, 1, screen.width, screen.height - 2);

    explorer->screen = screen;
    for (PaneName pane = 0; pane < PANES; pane++) {
        explorer->frames[pane] = area_part(body, 0, 0, 0, 0);
    }
    if (explorer->zoomed || body.width < NARROWEST_SPLIT || body.height < LOWEST_SPLIT) {
        explorer->frames[explorer->focus] = body;
    } else if (explorer->focus == PANE_START || explorer_state(explorer)->dataset == NULL) {
        arrange_start(explorer, body);
    } else if (explorer->focus == PANE_DATA) {
        arrange_under_table(explorer, body);
    } else {
        arrange_panes(explorer, body);
    }
}

bool explorer_shows_whole_output(Explorer *explorer) {
    explorer_arrange(explorer);
    const Area inside = area_inside(explorer->frames[PANE_OUTPUT]);
    return output_latest_height(&explorer->output, inside.width, inside.style.ascii) <=
           inside.height;
}
