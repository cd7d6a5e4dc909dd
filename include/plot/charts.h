/* Whole charts in one call. Each adds its marks and sets up the axes, leaving the title and any
 * axis label that is already set. What they are given is copied or summarised, unless said. */
#pragma once

#include "plot/figure.h"

/* Counts in bins with round edges, stacked by group. `groups` may be NULL. Their
 * number follows Freedman and Diaconis, and whole numbers get whole bins. */
void chart_histogram(Figure *figure, PlotSeries values, size_t count, const PlotGroups *groups);

/* The same, where each value counts by its weight, or once if `weights` is NULL. */
void chart_weighted_histogram(Figure *figure, PlotSeries values, const double *weights,
                              size_t count, const PlotGroups *groups);

typedef struct Quartiles {
    double lower;
    double median;
    double upper;
} Quartiles;

/* As chart_box, but unless `quartiles` is NULL it has them for each group from 0. */
void chart_box_around(Figure *figure, const char *name, PlotSeries values, size_t count,
                      const PlotGroups *groups, const Quartiles *quartiles);

/* Adds a horizontal Tukey box named `name` under those before it, or one for each of the `groups`
 * unless that is NULL (then `name` may be). Quartiles are as R and NumPy have them by default. */
void chart_box(Figure *figure, const char *name, PlotSeries values, size_t count,
               const PlotGroups *groups);

typedef enum BarColouring {
    BARS_BY_SERIES, /* series s has the colour of group s + 1; a lone series is INK_PRIMARY */
    BARS_BY_NAME,   /* bar i has the colour of group i + 1 */
    BARS_BY_SIGN,
} BarColouring;

typedef struct BarChart {
    size_t count;
    const char *const *names;
    size_t series_count;             /* 0 means 1 */
    const char *const *series_names; /* NULL for numbers */
    const double *values;            /* series_count rows of count */
    BarColouring colouring;
    bool optional; /* where lines are short, the longest bars show instead of the first */
    const char *value_label;
} BarChart;

/* Bars from zero, named down the side. Several series stand side by side in panels on one scale,
 * which also covers any range that the x axis has. */
void chart_bars(Figure *figure, const BarChart *bars);

/* A line with a symbol at each value, as for an elbow. Unless `chosen` is NaN, a rule marks that x
 * with `chosen_label`. */
void chart_curve(Figure *figure, const double *x, const double *y, size_t count, double chosen,
                 const char *chosen_label);

/* The first row is at the top. Either list of names may be NULL, which hides that axis. */
void chart_heat_map(Figure *figure, const PlotHeat *heat, const char *const *row_names,
                    const char *const *column_names);

/* One spoke for each of `count` names, and for each series an outline in the colour of group
 * series + 1. `values` has series_count rows of count; `series_names` may be NULL. */
void chart_radar(Figure *figure, const char *const *names, size_t count, const double *values,
                 const char *const *series_names, size_t series_count);

typedef struct RadarMembers {
    size_t spokes;
    const char *const *names;
    const PlotBand *ranges; /* of each spoke's values, in all groups */
    const double *means;
    const double *members; /* member_count rows of spokes */
    size_t member_count;
    size_t group;
} RadarMembers;

/* One group's mean over some of its rows. Spokes with ranges alike share their numbered rings, and
 * otherwise each runs over its own range. */
void chart_radar_members(Figure *figure, const RadarMembers *radar);

/* Each group's silhouette widths from the widest down, and a rule at their mean. */
void chart_silhouette(Figure *figure, const double *widths, size_t count, const PlotGroups *groups);

/* The contour `radius` standard deviations around (x, y), for the covariance {xx, xy, yy}. */
void chart_ellipse(Figure *figure, double x, double y, const double covariance[3], double radius,
                   size_t group);

/* Nodes joined by the non-zero entries of the symmetric count x count `weights`, placed by stress
 * majorisation, so that strongly joined nodes are close. `groups` may be NULL. */
void chart_network(Figure *figure, const char *const *names, size_t count, const double *weights,
                   const PlotGroups *groups);

/* A panel for each pair of `columns`, with histograms on the diagonal. `points` gives all but x and
 * y. As with any points, the columns' values must live as long as the figure. Every axis is of
 * the kind that the figure's x axis has. */
void chart_pairs(Figure *figure, const PlotSeries *columns, const char *const *names, size_t count,
                 const PlotPoints *points);

/* The tree, with a rule at the height `cut` unless that is NaN. */
void chart_dendrogram(Figure *figure, const PlotTree *tree, double cut);
