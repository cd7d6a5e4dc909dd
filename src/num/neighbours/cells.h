/* Points cut into compact cells of equal size, for a scan that skips the cells it cannot need. */
#pragma once

#include "num/points.h"

typedef struct Cell {
    size_t begin; /* a multiple of POINTS_PADDING */
    size_t end;   /* without padding */
    const float *centre;
    float largest_norm;
} Cell;

typedef struct Cells {
    Points points;  /* in the cells' order, except for `exact` */
    uint32_t *rows; /* the original row of each point */
    size_t count;   /* a power of two; cells whose numbers share their high bits lie together */
    size_t widest;  /* the most points in a cell, with padding */
    Cell *cells;
} Cells;

/* Halves the points across their direction of most spread, again and again, until there are about
 * sqrt(n) cells of at least `fewest` points. Time n log n. */
MUST_CHECK Status cells_build(const Points *points, size_t fewest, Arena *arena, Cells *cells,
                              Task *task);
