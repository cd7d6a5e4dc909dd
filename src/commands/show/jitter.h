#pragma once

#include "plot/figure.h"

/* Answers to two items fall on a few crossings of a grid, however many rows there are. Where that
 * is so, this spreads the points around their crossings, and says so in the figure. Leaves a lack
 * of memory marked in the figure's arena. */
void jitter_tied_points(PlotPoints *points, Figure *figure);
