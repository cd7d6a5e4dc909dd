/* Arranging a figure's panels. */
#pragma once

#include "layout.h"
#include "legend.h"

/* The panels that have room: so many rows and columns of them, from `first` on. */
typedef struct Grid {
    size_t first;
    size_t stride; /* panels in a full row */
    size_t columns;
    size_t rows;
    size_t shown;
    double side_room; /* for the names down the side of joined panels; 0 for the usual */
    bool thumbnails;  /* pairs without their diagonal or numbers, from the second row on */
    bool own_legends;
} Grid;

/* Takes the room for a common legend out of `box`, and adds to `omitted` if panels are left out. */
Grid grid_plan(Canvas *canvas, const Figure *figure, Area *box, Legend *legend,
               const char **omitted);

/* The figure is the layout's own copy, whose panels may be changed. */
void grid_draw(Layout *layout, const Figure *figure, const Grid *grid, Area box);
