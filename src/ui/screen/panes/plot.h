/* The plot pane: the current view, a cursor and a brush on it, and previews of a running job. */
#pragma once

#include "pane.h"
#include "shell/engine.h"

typedef enum PlotRole {
    ROLE_X,
    ROLE_Y,
    ROLE_Z,
    ROLE_COLOR,
} PlotRole;

typedef struct PlotPane {
    Arena arena; /* keeps the figure alive */
    const Figure *figure;
    const char *problem; /* why there is no figure */
    Arena preview_arena;
    const Figure *preview;
    Viewport viewport;

    Arena view_arena;
    View view;           /* the state's, or one that has been asked for and has yet to be drawn */
    bool is_awaited;     /* it is the second of those */
    const char *refusal; /* why the view that was asked for cannot be drawn */

    Arena grid_arena;
    CellGrid grid;
    bool grid_is_current;
    bool grid_is_new;
    size_t drawings_shown;

    PlotRole choosing;
    bool has_cursor;
    int cursor_column;
    int cursor_line;
    bool brushing;
    int anchor_column;
    int anchor_line;
} PlotPane;

void plot_follow(Explorer *explorer, const Outcome *outcome);
bool plot_take_preview(Explorer *explorer);
void plot_end_preview(PlotPane *plot);
void plot_free(PlotPane *plot);

/* The panel that the cursor is in, or NULL. */
const PlotFrame *plot_frame(Explorer *explorer);

void plot_draw(Explorer *explorer, Area frame, Area heading);

/* ---- Asking for another view */

void plot_set_view(PlotPane *plot, const View *view);
void plot_ask(Explorer *explorer, View view);
void plot_switch_kind(Explorer *explorer, int step);
void plot_switch_result(Explorer *explorer, int step);
void plot_show_result(Explorer *explorer, int position); /* among the state's */

/* An empty name takes the column away. */
void plot_assign(Explorer *explorer, PlotRole role, const char *column);
void plot_toggle_beside(Explorer *explorer, int argument);
bool plot_shows_one_of_several_maps(const Explorer *explorer);
