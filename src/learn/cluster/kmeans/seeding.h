/* Greedy k-means++ (Arthur and Vassilvitskii, 2007): each centroid after the first is the best of
 * a few rows, drawn in proportion to their squared distance from the centroids so far. */
#pragma once

#include "base/random.h"
#include "num/points.h"

/* Room for placing centroids, which one start after another can use. */
typedef struct Seeding {
    const Points *points;
    size_t clusters;
    size_t trials;
    float *closest;
    float *potentials;
    float *weights;
    size_t *chosen; /* the rows where the centroids were placed */
    size_t placed;  /* less than `clusters` only if there are no more distinct rows */
} Seeding;

/* Allocates as arena_allocate does: check the arena before use. */
Seeding seeding_create(const Points *points, size_t clusters, Arena *arena);

/* Sets `chosen` and `placed`, in one or two passes over the rows for each centroid. */
MUST_CHECK Status seeding_run(Seeding *seeding, Random *random, Task *task);
