/* What a figure keeps of each mark, for the code that draws it. */
#pragma once

#include "plot/charts.h"

#include <math.h>
#include <time.h>

/* Empty while low > high. */
typedef struct Range {
    double low;
    double high;
} Range;

#define RANGE_EMPTY ((Range){INFINITY, -INFINITY})

/* Values so large that their differences would overflow count as missing. */
static inline bool plot_is_drawable(double value) {
    return fabs(value) <= 1e300;
}

static inline void range_include(Range *range, double value) {
    if (plot_is_drawable(value)) {
        range->low = value < range->low ? value : range->low;
        range->high = value > range->high ? value : range->high;
    }
}

Range range_of_series(PlotSeries series, size_t count);

/* A range with some width: itself, or one around its only value. */
Range range_widened(Range range);

/* A label that is out of range counts as noise, as does every item if there are no labels. */
static inline size_t groups_at(const PlotGroups *groups, size_t item) {
    const size_t label = groups->labels != NULL ? (size_t)groups->labels[item] : 0;
    return label <= groups->count ? label : 0;
}

/* For NULL or unlabelled groups, a division that leaves every item in group 0. */
static inline PlotGroups groups_or_none(const PlotGroups *groups) {
    return groups != NULL && groups->labels != NULL ? *groups : (PlotGroups){0};
}

const char *groups_name(const PlotGroups *groups, size_t group, Arena *arena);

/* By label; NULL if the arena refused. */
const size_t *groups_sizes(const PlotGroups *groups, size_t items, Arena *arena);

/* As figure_add_groups, when their sizes are known. */
void figure_list_groups(Figure *figure, const PlotGroups *groups, const size_t *sizes,
                        size_t items);

/* The same by each group's sum of weights. */
void figure_list_totals(Figure *figure, const PlotGroups *groups, const double *totals);

typedef struct ColourScale {
    Range range;
    bool diverging;
    const char *title;
} ColourScale;

/* From 0 to 1, or if diverging from -1 to 1. */
static inline double colour_scale_share(const ColourScale *scale, double value) {
    const Range range = scale->range;
    const double share = scale->diverging ? value / fmax(fabs(range.low), fabs(range.high))
                                          : (value - range.low) / (range.high - range.low);
    return share > 1 ? 1 : share < -1 ? -1 : share;
}

enum {
    CLOUD_SAMPLE = 96
};

typedef struct CloudLayer {
    PlotPoints points;
    const size_t *sizes; /* by group */
    const uint32_t
        *samples;      /* by group, CLOUD_SAMPLE points or all it has; NULL if none is named */
    ColourScale scale; /* if shaded */
} CloudLayer;

/* The two halves of figure_add_points, so that many panels can share the counting. */
CloudLayer cloud_describe(const PlotPoints *points, Arena *arena);
void figure_add_cloud(Figure *figure, const CloudLayer *cloud, const Range extent[3]);

typedef struct HeatLayer {
    PlotHeat heat;
    ColourScale scale;
} HeatLayer;

/* A bar for each name down the side. They become marks only once it is known which have room. */
typedef struct BarsLayer {
    const double *values;
    BarColouring colouring;
    size_t group; /* of the series; 0 for a lone one */
    int places;   /* of the values' labels; negative for as many as each needs */
} BarsLayer;

enum {
    TREE_MIXED = -1
};

typedef struct TreeLayer {
    size_t leaves;
    const PlotMerge *merges;
    const char *const *labels;
    const uint32_t *sizes; /* by node */
    const int32_t *groups; /* by node: the one group of its leaves, or TREE_MIXED */
} TreeLayer;

typedef struct RadarLayer {
    size_t spokes;
    size_t outlines;
    const char *const *names; /* of the spokes */
    const double *values;     /* for each outline, one on each spoke */
    size_t group;    /* if not 0, the first outline is its mean and the others are its members */
    bool own_ranges; /* values are shares of each spoke's range */
} RadarLayer;

typedef enum LayerKind {
    LAYER_CLOUD,
    LAYER_MARKER,
    LAYER_LINE,
    LAYER_SEGMENT,
    LAYER_BAR,
    LAYER_BARS,
    LAYER_INTERVAL,
    LAYER_RULE,
    LAYER_TEXT,
    LAYER_HEAT,
    LAYER_TREE,
    LAYER_RADAR,
    LAYER_BRANCH, /* a segment of a tree that has been folded to fit; if dashed, a folded part */
} LayerKind;

typedef struct PlotLayer {
    LayerKind kind;
    Range extent[3]; /* on x, y and z */
    union {
        const CloudLayer *cloud;
        PlotMarker marker;
        PlotLine line;
        PlotSegment segment;
        PlotBar bar;
        BarsLayer bars;
        PlotInterval interval;
        PlotRule rule;
        PlotText text;
        HeatLayer heat;
        TreeLayer tree;
        RadarLayer radar;
    };
} PlotLayer;

typedef enum KeyKind {
    KEY_SYMBOL,
    KEY_MARKER,
    KEY_LINE,
    KEY_DASHES,
    KEY_BAR,
    KEY_SLICES, /* bars that cells may draw in dots */
} KeyKind;

/* One line of a legend. */
typedef struct PlotKey {
    KeyKind kind;
    const char *name;
    size_t group;
    Ink ink;
    size_t size; /* of a group; 0 for any other key */
    double share;
} PlotKey;

/* Passes on to the figure that its maker's scratch arena was refused memory. */
static inline void figure_check_scratch(Figure *figure, const Arena *scratch) {
    if (scratch->refused_size != 0) {
        figure->arena->refused_size = scratch->refused_size;
    }
}

static inline bool axis_is_zoomed(const PlotAxis *axis) {
    return axis->zoom[0] != axis->zoom[1] && plot_is_drawable(axis->zoom[0]) &&
           plot_is_drawable(axis->zoom[1]);
}

static inline double axis_name_place(const PlotAxis *axis, size_t index) {
    return axis->bands != NULL ? (axis->bands[index].low + axis->bands[index].high) / 2
                               : (double)(axis->first + index);
}

/* Between days since 1970 and the calendar. False if the day is beyond any date. */
bool date_of_days(double days, struct tm *date);
double date_days(struct tm date);

bool axes_have_same_names(const PlotAxis *first, const PlotAxis *second);

void figure_add_layer(Figure *figure, const PlotLayer *layer);

/* Adds a line to the legend, unless `name` is NULL or is there already. */
void figure_add_key(Figure *figure, KeyKind kind, const char *name, size_t group, Ink ink);

/* The figure's first layer of a kind, or NULL. */
const PlotLayer *figure_layer(const Figure *figure, LayerKind kind);

/* The names on one of the figure's axes, or a tree's leaves; 0 for numbers. */
size_t figure_count_names(const Figure *figure, const PlotAxis *axis);

/* What the marks cover on axis 0, 1 or 2. */
Range figure_extent(const Figure *figure, size_t axis);

bool figure_is_spatial(const Figure *figure);

/* The scale of the figure's colour bar, or NULL. */
const ColourScale *figure_colour_scale(const Figure *figure);
