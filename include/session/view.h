/* Turning a view, which only names a plot, into its figure. */
#pragma once

#include "session/state.h"

/* Columns are NULL, and `columns` empty, where the user named none. */
typedef struct PlotRequest {
    const State *state;
    const Result *result; /* NULL for a plot of the data */
    const Table *table;   /* with the results' columns */
    const Column *x;
    const Column *y;
    const Column *z;
    const Column *color;
    ColumnList columns;
    size_t cluster; /* from 1; 0 for all */
    bool log[2]; /* on x and y, for a plot that must know beforehand; others get it when finished */
    Task *task;
} PlotRequest;

/* How a written report sets a plot. */
typedef struct Legend {
    const char *caption; /* NULL to keep the figure's title */
    const char *note;    /* how to read it; may be NULL */
    bool usual;          /* shown unasked, besides a result's main plot */
    double height;       /* in inches, for a plot that needs less than most */
    bool names_x;        /* the caption goes on with the label of the x axis */
} Legend;

struct PlotKind {
    const char *name;
    /* Fills an empty figure, from its arena. The figure may point into the state and its results.
     */
    Status (*draw)(const PlotRequest *request, Figure *figure);
    const Legend *legend; /* may be NULL */
};

/* The kind of this name among `kinds`, which may be NULL; or NULL. */
const PlotKind *view_find_kind(const PlotKind *kinds, const char *name);

/* The kinds that a view can switch between: its result's, or those of the data. */
const PlotKind *view_kinds(const State *state, const View *view, const PlotKind *data_plots);

View view_copy(const View *view, Arena *arena);

/* The command that shows this view, unzoomed. */
const char *view_line(const View *view, Arena *arena);

/* Plots of stale and twin results say so. The state must outlive the figure. */
MUST_CHECK Status view_draw(const State *state, const View *view, const PlotKind *data_plots,
                            Arena *arena, const Figure **figure, Task *task);
