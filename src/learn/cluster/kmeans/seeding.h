/* Greedy k-means++ (Arthur and Vassilvitskii, 2007): each centroid after the first is the best of
 * a few rows, drawn in proportion to their weight and their squared distance from the centroids so
 * far. */
#pragma once

#include "base/random.h"
#include "num/points.h"
#include "num/sample.h"

/* Rows drawn evenly from a large table, among which centroids are placed first. */
typedef struct Subsample {
    Points points; /* none, if the table is not many times larger; and no `exact` */
    float *row_weights;
    size_t *rows;
} Subsample;

/* Room for placing centroids, which one start after another can use. */
typedef struct Seeding {
    const Points *points;
    const float *row_weights; /* as seeding_weigh gives them */
    Subsample subsample;
    size_t clusters;
    size_t trials;
    float *closest;
    float *potentials;
    float *weights;
    size_t *chosen;   /* the rows where the centroids were placed */
    size_t placed;    /* less than `clusters` only if there are no more distinct rows */
    double potential; /* the rows' weighted squared distances from the nearest of them */
    double last_gain; /* what the last one took from that */
} Seeding;

/* The sample's weights for a Seeding, or NULL if it has none. Check the arena before use. */
const float *seeding_weigh(const Sample *sample, const Points *points, Arena *arena);

/* Allocates as arena_allocate does: check the arena before use. */
Seeding seeding_create(const Points *points, const float *row_weights, size_t clusters,
                       Arena *arena);

/* Sets `chosen` and `placed`, in one to four passes over the rows for each centroid. Those of a
 * subsample serve, unless that leaves small, far groups of rows without a centroid. */
MUST_CHECK Status seeding_run(Seeding *seeding, Random *random, Task *task);

/* Forgy's (1965) start instead: different rows, each as likely as any other. */
void seeding_draw_at_random(Seeding *seeding, Random *random);
