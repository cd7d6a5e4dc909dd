/* The inner loops of t-SNE. With q = 1 / (1 + distance^2), a point is pulled by the sum of
 * weight * q * offset over its edges, and pushed by the sum of q^2 * offset over all points. */
#pragma once

#include "edges.h"

enum {
    TSNE_BAND = KERNEL_MOST_LANES, /* points are repelled in bands of this many */
};

/* Every array of points holds a plane of x and then a plane of y, each of `stride` floats. */
typedef struct TsneMap {
    size_t points;
    size_t stride; /* a multiple of TSNE_BAND */
    float *planes; /* the padding lies far from everything, itself included */
    float *pairs;  /* the same positions with x and y together, to be gathered in one load */
    float low[2];
    float high[2];
} TsneMap;

/* The gradient, times the learning rate, is pull_scale * all pulls - push_scale * pushes. */
typedef struct TsneStep {
    float *strong_pulls;
    float *faint_pulls;
    float *pushes; /* `layers` arrays, which are summed and then cleared */
    size_t layers;
    float *velocities;
    float *gains;
    float pull_scale;
    float push_scale;
    float momentum;
} TsneStep;

typedef struct TsneKernels {
    void (*attract)(const TsneMap *map, const TsneEdges *edges, size_t begin, size_t end,
                    float *pulls);

    /* Adds the pushes within the band that begins at `first`, and both ways between it and all
     * later points. Returns the sum of q over those ordered pairs. */
    double (*repel_band)(const TsneMap *map, size_t first, float *pushes);

    /* Moves every point, after centring the map, and brings `pairs`, `low` and `high` up to date.
     */
    void (*advance)(TsneMap *map, const TsneStep *step);

    /* The sum of weight * log(weight / q) over a point's edges. `positions` go by point. */
    double (*diverge)(const Graph *graph, const double *positions, size_t point);
} TsneKernels;

KERNEL_DECLARE(TsneKernels, tsne_kernels);
