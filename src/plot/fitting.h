/* Figures remade for the room that they have. Each is a copy, in the canvas's scratch arena. */
#pragma once

#include "canvas.h"

/* The figure's axes and text, ready for other marks in `arena`. */
Figure figure_without_marks(const Figure *figure, Arena *arena);

/* Adds to a figure's `omitted` text that only so many of its `things` are shown. */
void fitting_confess(Canvas *canvas, const char **omitted, size_t shown, size_t count,
                     const char *which, const char *things);

/* Cells cannot make a mark faint or small, so there the weakest edges, arrows and spokes are left
 * out until the rest can be read. */
Figure fitting_thin_marks(Canvas *canvas, const Figure *figure, Area box, const char **omitted);

/* Fits the names down the side of the figure, or of its first `panels`, into `lines`. Optional bars
 * keep their longest; boxes and intervals, which cannot share a line, keep their first. */
Figure fitting_shorten_list(Canvas *canvas, const Figure *figure, size_t panels, size_t lines,
                            const char **omitted);

/* A silhouette with each group on whole lines, since a cell has one colour. Any other figure, and
 * one with more groups than lines, stays as it is. */
Figure fitting_align_blades(Canvas *canvas, const Figure *figure, size_t lines);

/* The tree folded to at most `slots` named tips, and drawn as segments. */
Figure tree_unfold(const Figure *figure, const TreeLayer *tree, size_t slots, Arena *arena);

Figure radar_unfold(Canvas *canvas, const Figure *figure, const RadarLayer *radar, Area box);
