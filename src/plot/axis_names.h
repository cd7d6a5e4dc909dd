/* Fitting the names of categories along an axis. */
#pragma once

#include "panel.h"

enum {
    MOST_STAGGERED = 3
};

/* The most of the width that text beside the y axis usually takes. */
#define AXIS_SIDE_SHARE 0.36

/* Of the widest name, or of very many the widest in a sample. */
double axis_names_width(Canvas *canvas, const PlotAxis *axis);

/* How names along the x axis are kept apart. */
typedef struct NameLayout {
    double room; /* for each name */
    double depth;
    size_t lines;
    size_t stride; /* every so many are shown */
    size_t stem;   /* the bytes left off each, such as the "pca." of pca.1, pca.2 ... */
    double angle;
    bool numbered; /* the columns are the rows again, and go by their numbers */
} NameLayout;

NameLayout axis_names_below(const Panel *panel);

/* How names are listed down the y axis. */
typedef struct SideNames {
    double width;
    size_t stride;
    bool numbered;
    bool joined; /* short names that share a line of cells, as in "a,b" or "a:d" */
} SideNames;

/* Their lines are to be at least `spacing` apart. */
SideNames axis_names_beside(const Panel *panel, double spacing);
const char *axis_name_beside(const Panel *panel, const SideNames *names, size_t index);

/* The most that any text beside the y axis may take. */
double axis_side_room(const Panel *panel);
