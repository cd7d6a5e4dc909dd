/* The parts of a grid that do not depend on the canvas, which pictures share. */
#pragma once

#include "../layout/layout.h"

/* A blank grid without frames. */
MUST_CHECK Status cells_begin(size_t width, size_t height, CellStyle style, Arena *arena,
                              CellGrid *grid, Error *error);

/* `cell` is the size of one in the units of the canvas that was laid out. */
MUST_CHECK Status cells_add_frames(CellGrid *grid, const Placements *placements, Spot cell,
                                   const Viewport *viewport, Arena *arena, Error *error);
