/* The marks that a cursor can stand on. */
#pragma once

#include "../layer.h"
#include "../marks/heat.h"
#include "plot/cells.h"

typedef struct Stop {
    const PlotFrame *frame;
    const Figure *figure; /* the frame's, with just the names on show */
    const PlotLayer *layer;
    size_t index; /* of a vertex, a point or a tree's node */
    Span rows;    /* of a heat map */
    Span columns;
    double x; /* as the figure has them */
    double y;
    size_t column;
    size_t line;
    size_t width; /* of a tile, in cells; otherwise 0 */
} Stop;

typedef struct Stops {
    Stop *items;
    size_t count;
} Stops;

/* Those of every frame that shows no rows. The arena may refuse, which leaves some out. */
Stops stops_find(const CellGrid *grid, Arena *arena);

/* Its names and values, such as "A2, factor.1: loading 0.65". */
const char *stop_describe(const Stop *stop, Arena *arena);
