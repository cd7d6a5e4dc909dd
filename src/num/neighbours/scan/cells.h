/* Points cut into compact cells, for a scan that skips the cells it cannot need. */
#pragma once

#include "num/points.h"

typedef struct Cell {
    size_t begin; /* a multiple of POINTS_PADDING */
    size_t end;   /* without padding */
    const float *centre;
    float largest_norm;
} Cell;

typedef struct Cells {
    Points points;    /* cell by cell, each with its padding; `exact` keeps its own order */
    uint32_t *rows;   /* the original row of each point */
    uint32_t *places; /* the point of each original row */
    size_t count;     /* a power of two; cells with close numbers tend to lie together */
    size_t widest;    /* the most points in a cell, with padding */
    Cell *cells;
} Cells;

/* The Voronoi cells of up to sqrt(n) / 2 centres, which k-means finds on a sample, as in an
 * inverted file (Jegou, Douze and Schmid, 2011). They average at least `fewest` points, but one may
 * be empty. A crowded one is cut into several with the same centre, for threads to share. Time
 * n^1.5 d. */
MUST_CHECK Status cells_build(const Points *points, size_t fewest, Arena *arena, Cells *cells,
                              Task *task);

const Cell *cells_of_point(const Cells *cells, size_t point);
