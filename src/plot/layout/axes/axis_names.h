/* Fitting the names of categories along an axis. */
#pragma once

#include "../panel.h"

/* The most of the width that text beside the y axis usually takes. */
#define AXIS_SIDE_SHARE 0.36

/* Of the widest name, or of very many the widest in a sample. */
double axis_names_width(Canvas *canvas, const PlotAxis *axis);

/* Whether the columns are the rows again. A label on the rows says that they are something else
 * under the same names, as the clusters of two results are. */
bool axis_names_repeat(const Figure *figure);

/* How many names the room of a fitted panel holds, each with a column or a line of its own. */
size_t axis_names_fitting_below(const Panel *panel);
size_t axis_names_fitting_beside(const Panel *panel);

/* How names stand along the x axis. On cells each keeps within its own column. */
typedef struct NameLayout {
    double room; /* for each line of a name */
    double depth;
    size_t lines; /* over which a name is wrapped */
    size_t stem;  /* the bytes left off each, such as the "pca." of pca.1, pca.2 ... */
    double angle;
    bool numbered; /* the columns are the rows again, and go by their numbers */
} NameLayout;

NameLayout axis_names_below(const Panel *panel);

/* The next line of a name below the axis, which `*rest` is moved past. */
const char *axis_name_line(Canvas *canvas, const NameLayout *layout, size_t line,
                           const char **rest);

/* How names are listed down the y axis. */
typedef struct SideNames {
    double width;
    bool numbered;
} SideNames;

SideNames axis_names_beside(const Panel *panel);
const char *axis_name_beside(const Panel *panel, const SideNames *names, size_t index);

/* The most that any text beside the y axis may take. */
double axis_side_room(const Panel *panel);
