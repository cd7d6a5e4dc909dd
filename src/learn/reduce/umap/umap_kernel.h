/* The inner loops of UMAP's gradient descent, on a team of points at a time. */
#pragma once

#include "base/random.h"
#include "learn/reduce/umap.h"
#include "num/kernel.h"

enum {
    UMAP_TEAM = 64,  /* points that move together, one in each lane */
    UMAP_PERIOD = 8, /* epochs whose edge samples are planned at once */
};

/* Marks a place in a plan that repeats the one above it. */
#define UMAP_DITTO (-1)

/* Positions are one plane of `stride` floats for each axis. After a plane's points come the first
 * ones again, so that a team's worth can be read from any point on. */
typedef struct UmapEpoch {
    size_t points;
    size_t dimensions;
    size_t stride;
    const float *before;
    float *after;
    double a; /* similarity on the map is 1 / (1 + a distance^2b) */
    double b;
    float rate;
    size_t negative_samples;
} UmapEpoch;

typedef struct UmapKernels {
    /* Replaces each UMAP_DITTO in a plan of `lines` lines of UMAP_TEAM points. */
    void (*fill_plan)(int32_t *plan, size_t lines);

    /* Moves the team that begins at point `first`. Every UMAP_PERIOD-th line of the plan, `steps`
     * in all, names a neighbour for each member, or the member itself for none. */
    void (*move_team)(const UmapEpoch *epoch, size_t first, const int32_t *plan, size_t steps,
                      Random *random);
} UmapKernels;

KERNEL_DECLARE(UmapKernels, umap_kernels);
