/* The rows of a plot of how the data are distributed, with their groups and the weights of use. */
#pragma once

#include "plot/charts.h"
#include "session/view.h"

typedef struct CountedRows {
    RowSet rows; /* those that count */
    PlotGroups groups;
    const double *weights; /* NULL if there are none */
} CountedRows;

/* The kept rows, divided by `column`, or for NULL by the latest clustering. */
MUST_CHECK Status counted_rows_divide(const PlotRequest *request, const Column *column,
                                      Figure *figure, CountedRows *counted);

/* A column's in each group from 0, as describe gives them; NULL if the rows have no weights. */
MUST_CHECK Status counted_rows_quartiles(const PlotRequest *request, const CountedRows *counted,
                                         const Column *column, Arena *arena,
                                         const Quartiles **quartiles);

/* If use chose weights, the figure says whether it `follows` them. */
void counted_rows_note(const PlotRequest *request, bool follows, Figure *figure);
