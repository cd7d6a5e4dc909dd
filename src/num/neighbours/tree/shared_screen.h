/* A screen for the metrics that average a difference over the cells that two rows share. In single
 * precision, it rules out the points that are surely beyond the bounds of a panel of queries. */
#pragma once

#include "num/kdtree.h"
#include "num/panel.h"

enum {
    SCREEN_WORD_BITS = 32,
};

/* Some rows. Each has two sets of cells, as words of bits: those that it has, and then those that
 * count towards the mean. */
typedef struct ScreenRows {
    float *values; /* (value - centre) * scale, or NaN */
    float *norms;  /* the sum of the terms between a row and the centre */
    uint32_t *sets;
} ScreenRows;

typedef struct SharedScreen {
    Metric metric;
    size_t cells;
    size_t words; /* in a set */
    const double *centre;
    double scale;
    ScreenRows points; /* row by row */
} SharedScreen;

typedef struct ScreenPanel {
    ScreenRows queries;        /* PANEL_LANES apart */
    float limits[PANEL_LANES]; /* on the mean term; negative for a lane that wants nothing */
    int32_t groups[PANEL_LANES];
} ScreenPanel;

/* Gives NULL for a metric that has no screen. Linear time. */
MUST_CHECK Status shared_screen_build(const Matrix *prepared, Metric metric, Arena *arena,
                                      const SharedScreen **screen, Task *task);

/* Allocates as arena_allocate does. */
ScreenPanel shared_screen_panel_create(const SharedScreen *screen, Arena *arena);

void shared_screen_set_query(const SharedScreen *screen, const KdQuery *query, ScreenPanel *panel,
                             size_t lane);

float shared_screen_limit(const SharedScreen *screen, double distance);

typedef struct ScreenKernels {
    /* Lists the points from `begin` to before `end` that some query can see and may want, and
     * returns their number. `groups` are the tree's. */
    size_t (*pass)(const SharedScreen *screen, const ScreenPanel *panel, const int32_t *groups,
                   size_t begin, size_t end, uint32_t *passed);
} ScreenKernels;

KERNEL_DECLARE(ScreenKernels, shared_screen_kernels);
