/* Plots of rows, which all take x=, y=, z= and color= in the same way and share their colours. */
#pragma once

#include "plot/figure.h"
#include "session/view.h"

/* What a scatter shows unless the request says otherwise. The arrays must outlive the figure. */
typedef struct Scatter {
    size_t count;
    const uint32_t *rows; /* each point's position in the table */
    PlotSeries axes[3];   /* without a y, the row's number stands in; a z makes it 3-D */
    const char *titles[3];
    bool equal_aspect; /* the axes are in the same units, as on a map */

    /* With neither of these, the points are coloured by the latest fresh clustering, if any. */
    PlotGroups groups;
    PlotSeries shade;
    const char *shade_title;
    bool plain;   /* unless other marks are the point of the plot */
    bool unnamed; /* where the rows' names would hide those marks */
} Scatter;

/* Adds the points and labels the axes. The rows are named if `label` has chosen a column, and a
 * note counts those that a missing value keeps off the plot. The title is left to the caller. */
MUST_CHECK Status scatter_draw(const PlotRequest *request, const Scatter *scatter, Figure *figure);

/* Whether the axes are the scatter's own, so that centroids, ellipses or arrows may be added. */
static inline bool scatter_keeps_axes(const PlotRequest *request) {
    return request->x == NULL && request->y == NULL && request->z == NULL;
}

/* The first two coordinates of a reduction, with their titles. */
Scatter scatter_of_coordinates(const Result *result);

/* A clustering's labels, row for row with its space, under the names that every plot gives them. */
PlotGroups scatter_clusters(const State *state, const Result *result, Arena *arena);

/* A column of numbers at these rows, in the figure's arena unless they are all its own.
 * Fails for any other column. */
MUST_CHECK Status scatter_take_column(const PlotRequest *request, const Column *column, RowSet rows,
                                      Figure *figure, PlotSeries *values);

/* The same for a column that an axis shows, which may also hold dates. */
MUST_CHECK Status scatter_take_axis(const PlotRequest *request, const Column *column, RowSet rows,
                                    Figure *figure, PlotAxis *axis, PlotSeries *values);

/* Sets the groups or the shade of `points`, whose rows are set, from `column`, or for NULL from the
 * latest fresh clustering if there is one. Text, labelled numbers and a few whole numbers make
 * groups, where group 0 holds the missing values; other numbers make a shade. */
MUST_CHECK Status scatter_colour(const PlotRequest *request, const Column *column, Figure *figure,
                                 PlotPoints *points);

/* Says how many rows a missing value keeps off the plot, if any. */
void scatter_note_missing(size_t missing, Figure *figure);
