/* A figure's keys and colour bar: beside the plot where there is width, and otherwise below it. */
#pragma once

#include "../canvas.h"

typedef enum LegendDetail {
    LEGEND_NAMES,
    LEGEND_SIZES,
    LEGEND_SHARES,
} LegendDetail;

typedef struct Legend {
    const Figure *figure;
    Area area; /* empty if there is no legend, or no room */
    bool beside;
    LegendDetail detail;
    double name_room;
} Legend;

/* Takes the legend's room out of `box`: if the plot `needs_width`, from below where it can. */
Legend legend_plan(Canvas *canvas, const Figure *figure, bool needs_width, Area *box);

/* Takes just this width beside the plot, for keys. */
Legend legend_plan_beside(Canvas *canvas, const Figure *figure, double width, Area *box);

/* A legend that is beside the plot moves up to `plot`, the area inside the axes. */
void legend_draw(Canvas *canvas, const Legend *legend, Area plot);

/* With ticks from the top of the area, or on one line between its two end values. */
void colour_bar_draw_upright(Canvas *canvas, const ColourScale *colours, Area area);
void colour_bar_draw_level(Canvas *canvas, const ColourScale *colours, Area area);

/* Whether one legend would serve both. */
bool legend_is_shared(const Figure *first, const Figure *second);

static inline bool legend_is_needed(const Figure *figure) {
    return figure->key_count > 0 || figure_colour_scale(figure) != NULL;
}
