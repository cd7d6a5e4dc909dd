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

/* ---- The cursor and the brush */

/* To the nearest cell inside the axes of rows, or the nearest mark of any other plot. */
void plot_point_at(Explorer *explorer, int column, int line);
void plot_move_cursor(Explorer *explorer, int right, int down);
void plot_brush(Explorer *explorer, int argument);

/* ---- The part that is on show */

#define PLOT_PAN_SHARE 0.2

/* By shares of what is on show. */
void plot_pan(Explorer *explorer, double right, double down);
void plot_zoom(Explorer *explorer, double factor);
void plot_turn(Explorer *explorer, int right, int down);

/* To the next or the previous page of panels; false if there is none. */
bool plot_turn_panels(Explorer *explorer, int step);
bool plot_hides_panels(const PlotPane *plot);

/* Two coordinates and a panel, as zoom and mark take them. */
const char *plot_spell_range(const PlotAxis *axis, double first, double second, Arena *arena);
const char *plot_spell_panel(const PlotPane *plot, size_t panel, Arena *arena);

/* ---- Asking for another view */

void plot_set_view(PlotPane *plot, const View *view);
void plot_ask(Explorer *explorer, View view);
void plot_switch_kind(Explorer *explorer, int step);
void plot_switch_result(Explorer *explorer, int step);
void plot_show_result(Explorer *explorer, int position); /* among the state's */

/* An empty name takes the column away. */
void plot_assign(Explorer *explorer, PlotRole role, const char *column);
void plot_switch_cluster(Explorer *explorer, int argument);
bool plot_shows_radar(const Explorer *explorer);
void plot_toggle_beside(Explorer *explorer, int argument);
bool plot_shows_one_of_several_maps(const Explorer *explorer);
