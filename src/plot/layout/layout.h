/* The one layout pass, which draws a figure on either canvas. */
#pragma once

#include "panel.h"

/* Where a panel's data went. */
typedef struct Placement {
    const Figure *figure;
    size_t panel;
    Area area;
    PlotWindow window;
    PlotList lists[2];
    Viewport asked;
    bool is_one_of_several;
} Placement;

typedef struct Placements {
    Placement *items; /* in the canvas's scratch arena */
    size_t count;
} Placements;

typedef struct Layout {
    Canvas *canvas;
    const Viewport *viewport;
    const Figure *whole;  /* as it was given; what is drawn may be a fitted copy */
    const Figure *zoomed; /* with the viewport's zoom */
    Placements placements;
    const char *excerpts; /* which names the lists show, where that is not all */
    bool narrowed;        /* that is the zoom's doing, and not just for want of room */
} Layout;

Placements layout_draw(Canvas *canvas, const Figure *whole, const Viewport *viewport);

/* How many lines of text the figure has down its side, if that decides its height; otherwise 0. */
size_t layout_listed_lines(const Figure *figure);

/* For grids: a panel before it has its room, and drawing it once it has been fitted. */
Panel layout_panel(const Layout *layout, const Figure *figure);
void layout_paint(Layout *layout, Panel *panel, size_t index);

/* The names that a figure's zoom asks for, cut to the most that could ever fit in `box`. */
void layout_begin_lists(const Canvas *canvas, const Figure *figure, Area box,
                        PlotList lists[static 2]);

/* A copy whose panels may be changed. It has none if the arena refused. */
Figure layout_copy_panels(const Figure *figure, Arena *arena);

/* Draws a panel that has its own axes, and returns the area inside them. */
Area layout_draw_alone(Layout *layout, const Figure *figure, size_t index, Area box);
