/* A plot, described once in data coordinates. plot/cells.h and plot/document.h draw it.
 *
 * `Figure figure = {.arena = arena}` is an empty one. Set its title and axes, add marks here or
 * whole charts with plot/charts.h, and check the arena once at the end. Marks are drawn in the
 * order given, and whatever has a NaN coordinate is left out. A field left zero has its default.
 *
 * The functions copy what they are given, except the arrays of PlotPoints and PlotGroups, which
 * must live as long as the figure. So must any text that is assigned to a field directly. */
#pragma once

#include "base/arena.h"
#include "base/number.h"
#include "plot/palette.h"

/* Numbers `stride` apart (0 means 1), such as a matrix's column: {values + column, columns}. */
typedef struct PlotSeries {
    const double *values;
    size_t stride;
} PlotSeries;

static inline double plot_series_at(PlotSeries series, size_t index) {
    return series.values[index * (series.stride > 0 ? series.stride : 1)];
}

/* The stretch of an axis that a name stands for. */
typedef struct PlotBand {
    double low;
    double high;
} PlotBand;

/* What the coordinates of marks are, and so how ticks are placed and written. */
typedef enum AxisKind {
    AXIS_NUMBERS,
    AXIS_LOG,   /* the decimal logarithms of the values */
    AXIS_DATES, /* days since 1970-01-01 */
} AxisKind;

/* Each name that is drawn has a line or a column to itself. Where there are too few, the first of
 * the ranking are shown, and a note says how many. */
typedef struct PlotAxis {
    const char *label;
    double low; /* the range is fixed if low < high, and otherwise fits the marks */
    double high;
    double zoom[2]; /* if these differ, the very edges of the plot, or the names between them */
    const char *const *names; /* categories at 0, 1, ...; on a y axis the first is at the top */
    size_t name_count;
    const PlotBand *bands;   /* if not NULL, where the names are instead, rising */
    const uint32_t *ranking; /* the names from the strongest down; NULL for their own order */
    size_t first;            /* the place of the first name, in an excerpt */
    bool zoom_by_rank;       /* the zoom counts along the ranking, from 0 */
    bool from_zero;          /* the fitted range includes 0 */
    bool whole;              /* ticks only at whole numbers */
    bool reversed;
    bool hidden;
    AxisKind kind;
} PlotAxis;

/* From a value to its coordinate, which is NaN if the axis has no place for it, and back. */
double plot_axis_place(const PlotAxis *axis, double value);
double plot_axis_value(const PlotAxis *axis, double place);

/* The value or the date at a coordinate, for people. */
NumberText plot_axis_text(const PlotAxis *axis, double place);

/* A division of items into groups, each with its colour, symbol and line in the legend. */
typedef struct PlotGroups {
    const int32_t *labels; /* for each item 1 to count, or 0 for noise; NULL if undivided */
    size_t count;
    const char *const *names; /* count + 1 of them, by label; NULL (or a NULL one) for numbers */
    const char *title;        /* of the legend */
    const double *weights;    /* by which each item counts in the legend, or NULL */
} PlotGroups;

typedef struct PlotPoints {
    size_t count;
    PlotSeries x;
    PlotSeries y;
    PlotSeries z;        /* makes the figure a 3-D scatter, in which only points and markers show */
    PlotSeries exact[2]; /* the true x and y, if those were jittered */
    PlotGroups groups;
    PlotSeries shade; /* colours by value instead, with a colour bar */
    const char *shade_title;
    Ink ink;                   /* without groups or shade */
    const uint32_t *rows;      /* each point's position in the table; NULL if they are not rows */
    const char *const *labels; /* each point's name or NULL; shown for as many as have room */
} PlotPoints;

/* The points at their true values, which are what a cursor names and a brush goes by. */
static inline PlotPoints plot_points_exact(PlotPoints points) {
    if (points.exact[0].values != NULL) {
        points.x = points.exact[0];
        points.y = points.exact[1];
    }
    return points;
}

/* One prominent symbol, such as a centroid. Here and below, a `name` goes in the legend. */
typedef struct PlotMarker {
    double x;
    double y;
    double z;
    size_t group;      /* from 1: takes that group's colour, and stands out as its centre */
    Ink ink;           /* without a group */
    const char *label; /* beside the marker */
    const char *name;
} PlotMarker;

typedef struct PlotLine {
    size_t count;
    PlotSeries x; /* without values: 1, 2, 3, ... */
    PlotSeries y;
    size_t group; /* from 1: takes that group's colour and symbol */
    Ink ink;      /* without a group */
    bool dashed;
    bool dotted; /* a symbol at each vertex */
    bool closed;
    const char *name;
    double weight; /* from thin to bold, up to 1; 0 for the usual */
} PlotLine;

typedef struct PlotSegment {
    double x0;
    double y0;
    double x1;
    double y1;
    Ink ink;
    double weight; /* up to 1 for the boldest; a negative one is dashed and INK_NEGATIVE */
    bool dashed;
    bool arrow;
    const char *label; /* at (x1, y1) */
    const char *name;
} PlotSegment;

/* A filled rectangle. It grows from y0 to y1, or if `horizontal` from x0 to x1. */
typedef struct PlotBar {
    double x0;
    double y0;
    double x1;
    double y1;
    size_t group; /* from 1: takes that group's colour, and without colour its symbol */
    Ink ink;      /* without a group */
    bool horizontal;
    bool slice;        /* one of many horizontal ones that make a shape, and so drawn finely */
    const char *label; /* past its end, if there is room */
    const char *name;
} PlotBar;

/* An error bar from `low` to `high` at x = `at`, or if `horizontal` at y = `at`. With `boxed` it is
 * a box plot's whiskers, box and median. */
typedef struct PlotInterval {
    double at;
    double low;
    double high;
    double middle; /* NaN for none */
    double box_low;
    double box_high;
    bool boxed;
    bool horizontal;
    Ink ink;
} PlotInterval;

/* A dashed line across the plot at y = `at`, or if `vertical` at x = `at`. */
typedef struct PlotRule {
    double at;
    bool vertical;
    Ink ink;
    const char *label;
} PlotRule;

/* Text at or near a place. It is left out rather than drawn over other text. */
typedef struct PlotText {
    double x;
    double y;
    const char *text;
    Ink ink;
} PlotText;

/* Cell (row, column) is centred on x = column, y = row. Along an axis without names, cells too
 * small to show are averaged, or if diverging give way to the strongest. */
typedef struct PlotHeat {
    size_t rows;
    size_t columns;
    const double *values; /* by rows */
    double low;           /* the colour scale is fixed if low < high */
    double high;
    bool diverging;    /* two hues around 0 */
    const char *title; /* of the colour bar */
    bool rows_ranked;  /* they come in order of importance, whatever their values */
    bool columns_ranked;
    bool amounts;     /* one hue that deepens from 0, so that little does not outshine much */
    bool zeros_blank; /* 0 is an absence, and has no colour or number */
} PlotHeat;

/* As in SciPy: leaves are 0 to n - 1, and merge i makes node n + i. */
typedef struct PlotMerge {
    uint32_t left;
    uint32_t right;
    double height;
} PlotMerge;

/* A dendrogram with its heights along x. Branches that have no room are folded, with counts. */
typedef struct PlotTree {
    size_t leaves;
    const PlotMerge *merges;   /* leaves - 1 of them, each after those that made its parts */
    PlotGroups groups;         /* of the leaves; a branch within one group has its colour */
    const char *const *labels; /* of the leaves; NULL for none */
} PlotTree;

typedef struct Figure Figure;

struct Figure {
    Arena *arena;
    const char *title;
    PlotAxis x;
    PlotAxis y;
    PlotAxis z;
    size_t panel_columns; /* panels in a row; 0 to suit the shape of the canvas */
    size_t most_panels;   /* on show at once; 0 for as many as fit */
    double yaw;           /* of a 3-D scatter, in radians from the usual view */
    double pitch;
    double stretch;     /* on cells, which are scarce, equal units may differ by this factor */
    bool equal_aspect;  /* a unit is as long on x as on y */
    bool stepped;       /* one of a series, so its points keep their look as lines come and go */
    bool shared_axes;   /* panels in a row have one y axis, and in a column one x axis */
    GroupStyles styles; /* of its groups, and those of its panels */

    /* The rest is filled by the functions below. */
    bool paired; /* the panels are a square, of each column against each */
    const char *note;
    const char *warning;
    size_t series_count; /* that a radar of members could show */
    size_t zoomed_panel; /* where not all panels have room, its page is on show */
    const char *legend_title;
    struct PlotLayer *layers;
    size_t layer_count;
    size_t edge_count; /* the first layers are a network's edges, from the weakest up */
    struct PlotKey *keys;
    size_t key_count;
    Figure **panels;
    size_t panel_count;
};

/* These add to the lines under the plot. Notes give way where room is short; a warning, such as
 * "stale", does not. A copy of a Figure may be given its own, in another arena, without changing
 * the original. */
void figure_add_note(Figure *figure, const char *note);
void figure_add_warning(Figure *figure, const char *warning);

void figure_add_points(Figure *figure, const PlotPoints *points);
void figure_add_marker(Figure *figure, const PlotMarker *marker);
void figure_add_line(Figure *figure, const PlotLine *line);
void figure_add_segment(Figure *figure, const PlotSegment *segment);
void figure_add_bar(Figure *figure, const PlotBar *bar);
void figure_add_interval(Figure *figure, const PlotInterval *interval);
void figure_add_rule(Figure *figure, const PlotRule *rule);
void figure_add_text(Figure *figure, const PlotText *text);
void figure_add_heat(Figure *figure, const PlotHeat *heat);
void figure_add_tree(Figure *figure, const PlotTree *tree);

/* Lists the groups of `items` items in the legend, with their sizes. Points and trees do this. */
void figure_add_groups(Figure *figure, const PlotGroups *groups, size_t items);

/* Makes `axis`, one of the figure's, an axis of categories. */
void figure_name_axis(Figure *figure, PlotAxis *axis, const char *const *names, size_t count);

/* Adds a copy of a finished figure as a panel. A figure with panels shows only them, under its own
 * title, with their notes added to its own; a legend that they all share is drawn once. Panels have
 * no panels. */
void figure_add_panel(Figure *figure, const Figure *panel);

/* Sets the zoom of a panel, or of a figure that has none. Panels that share an axis with it move
 * along on that axis, and all other axes show their whole range. */
void figure_zoom(Figure *figure, size_t panel, const double x[static 2], const double y[static 2],
                 const bool by_rank[static 2]);

/* The coordinates of values on one of the figure's axes. A warning counts those that have none. */
PlotSeries figure_place_values(Figure *figure, const PlotAxis *axis, PlotSeries values,
                               size_t count);

/* False for an axis with names or dates, or with marks such as bars that grow from zero along it.
 */
bool figure_can_take_logarithms(const Figure *figure, bool across);

/* Makes the x or the y axis of a finished figure without panels logarithmic, or returns false. */
bool figure_take_logarithms(Figure *figure, bool across);

/* Takes the names off a heat map, which then shows all its cells in any room. */
void figure_drop_names(Figure *figure);

/* A dendrogram's branches are numbered from 1 for the whole tree, down through its merges to its
 * leaves. The count is 0 for any other figure. */
size_t figure_count_branches(const Figure *figure);

/* Sets the flags of the nodes in a branch, among as many as there are branches. Leaves come first.
 */
void figure_flag_branch(const Figure *figure, size_t branch, bool *flags);

/* The first points of the figure or of its panels, or NULL. */
const PlotPoints *figure_points(const Figure *figure);
