/* One set of axes while it is laid out and drawn. */
#pragma once

#include "axes/scale.h"
#include "labels.h"

typedef struct Panel {
    Canvas *canvas;
    const Figure *figure;
    const Viewport *viewport;
    size_t siblings; /* how many panels the canvas has */
    bool in_grid;    /* it shares its axes */
    bool bare_x;     /* and leaves their text to others */
    bool bare_y;
    bool terse;       /* lines are scarce, so the x axis has its numbers in its own line */
    double side_room; /* for the text beside the y axis; 0 for the usual share */

    Area box;  /* for the axes' text too */
    Area room; /* what that text leaves */
    Area area; /* inside the axes */
    PlotList lists[2];
    Scale x;
    Scale y;
    Projection projection;
    Labels labels;
} Panel;

static inline Spot panel_place(const Panel *panel, double x, double y) {
    return (Spot){scale_place(&panel->x, x), scale_place(&panel->y, y)};
}

static inline PlotWindow panel_window(const Panel *panel) {
    return (PlotWindow){panel->x.from, panel->x.to, panel->y.from, panel->y.to};
}

/* Sets the scales and the projection for `area`, of which categories may leave a part unused. */
void panel_fit(Panel *panel, Area area);

bool axes_are_terse(const Canvas *canvas, const Figure *figure, Area box);

/* Whether the x label can stand under the names down the side. */
bool axes_label_fits_margin(Canvas *canvas, const Figure *figure, Area box);

/* The room that the axes' text needs on each side, with the scales as they are. */
Area axes_margins(const Panel *panel);
void axes_draw(Panel *panel);

/* The box around a 3-D scatter, before its points, and the text along its edges after them. */
void cube_draw(Panel *panel);
void cube_label(Panel *panel);

/* Whether it is one of long bars on neighbouring lines, which end at whole cells (see Fill). */
bool bar_is_parted(const Panel *panel, const PlotBar *bar);

void marks_draw(Panel *panel);
void marks_label(Panel *panel);

void groups_label(Panel *panel, const CloudLayer *cloud);
void heat_draw(Panel *panel, const HeatLayer *layer);
