/* Axes of names. A name is only ever drawn beside its own values, so a list that has too little
 * room is cut to an excerpt, in which each name has a line or a column to itself. */
#pragma once

#include "../layout/panel.h"

/* The names that a figure's zoom asks for, on x and on y. */
void lists_asked(const Figure *figure, PlotList lists[static 2]);

/* Cuts the lists to what a panel of this many columns and rows holds; false if they fit already. */
bool lists_cut(const Figure *figure, PlotList lists[static 2], size_t columns, size_t rows);

/* The same for a panel that has been fitted to an excerpt of `figure`. */
bool lists_cut_to_panel(const Figure *figure, PlotList lists[static 2], const Panel *panel);

/* A copy with just these names, in their own order, and the marks that belong to them. */
Figure lists_excerpt(const Figure *figure, const PlotList lists[static 2], Arena *arena);

/* Such as "9 longest of 25 bars" or "rows 10-18 of 25"; NULL if every name is shown. */
const char *lists_describe(const Figure *figure, const PlotList lists[static 2], Arena *arena);

/* The order of `count` names from the strongest down, for PlotAxis.ranking. */
const uint32_t *list_ranking(Figure *figure, const double *strengths, size_t count);

/* A silhouette or a map of blocks, with each band on whole lines of the `lines` that there are.
 * A document keeps the bands' proportions unless one would be thinner than its name. */
Figure bands_align(Canvas *canvas, const Figure *figure, size_t lines);
