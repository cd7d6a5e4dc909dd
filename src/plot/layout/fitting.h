/* Figures remade for the room that they have. Each is a copy, in the canvas's scratch arena. */
#pragma once

#include "../canvas.h"

/* The figure's axes and text, ready for other marks in `arena`. */
Figure figure_without_marks(const Figure *figure, Arena *arena);

/* Two omissions in one text. Either may be NULL. */
const char *fitting_join(Canvas *canvas, const char *first, const char *second);

/* Adds to a figure's `omitted` text that only so many of its `things` are shown. */
void fitting_confess(Canvas *canvas, const char **omitted, size_t shown, size_t count,
                     const char *which, const char *things);

/* Cells cannot make a mark faint or small, so there the weakest edges, arrows and spokes are left
 * out until the rest can be read. */
Figure fitting_thin_marks(Canvas *canvas, const Figure *figure, Area box, const char **omitted);

/* The part of the tree that holds the listed leaves, folded to at most `slots` named tips and drawn
 * as segments. */
Figure tree_unfold(const Figure *figure, const TreeLayer *tree, PlotList leaves, size_t slots,
                   Arena *arena);

Figure radar_unfold(Canvas *canvas, const Figure *figure, const RadarLayer *radar, Area box);
