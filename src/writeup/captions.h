/* What a report calls its tables and figures, and how it tells a reader to read them. */
#pragma once

#include <stdbool.h>

typedef struct Legend {
    const char *verb;  /* NULL for any command */
    const char *name;  /* of the grid, or the kind of plot */
    const char *title; /* NULL to keep its own */
    const char *note;  /* may be NULL */
    bool usual;        /* a plot that is shown unasked, besides a result's main one */
    double height;     /* of a plot that needs less than most, in inches */
    bool turned; /* a table with a column for each feature, which is shown with a line for each */
} Legend;

/* All zero for one that has no entry. */
Legend captions_of_table(const char *verb, const char *name);
Legend captions_of_plot(const char *verb, const char *kind);
