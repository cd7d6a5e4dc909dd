/* The one layout pass, which draws a figure on either canvas. */
#pragma once

#include "panel.h"

/* Where a panel's data went. */
typedef struct Placement {
    const Figure *figure;
    size_t panel;
    Area area;
    PlotWindow window;
} Placement;

typedef struct Placements {
    Placement *items; /* in the canvas's scratch arena */
    size_t count;
} Placements;

typedef struct Layout {
    Canvas *canvas;
    const Viewport *viewport;
    const Figure *whole; /* as it was given; what is drawn may be a fitted copy */
    Placements placements;
} Layout;

Placements layout_draw(Canvas *canvas, const Figure *figure, const Viewport *viewport);

/* How many lines of text the figure has down its side, if that decides its height; otherwise 0. */
size_t layout_listed_lines(const Figure *figure);

/* For grids: panel `index` before it has its room, and drawing it once it has been fitted. */
Panel layout_panel(const Layout *layout, const Figure *figure, size_t index);
void layout_paint(Layout *layout, Panel *panel, size_t index);

/* Draws a panel that has its own axes, and returns the area inside them. */
Area layout_draw_alone(Layout *layout, const Figure *figure, size_t index, Area box);
