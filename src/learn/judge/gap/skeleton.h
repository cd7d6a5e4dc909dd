/* A sketch of where the training rows lie: landmarks among them, links between neighbouring
 * landmarks, and the number of rows in balls of several sizes all along those. */
#pragma once

#include "count.h"
#include "skeleton_kernel.h"

enum {
    SKELETON_LINK_PROBES = 5,
};

/* A place `step` of SKELETON_LINK_PROBES + 1 steps from one landmark towards another. */
typedef struct Spot {
    size_t from;
    size_t to;
    size_t step;
} Spot;

typedef struct SkeletonLink {
    size_t ends[2];
    uint32_t thinnest[SKELETON_RADII]; /* the lowest count along it */
} SkeletonLink;

/* Some rows, as their squared distances from each landmark. */
typedef struct Sighting {
    Points points;
    float *distances;
} Sighting;

typedef struct Skeleton {
    const SkeletonKernels *kernels;
    Matrix landmarks; /* the clusters' means come first */
    int32_t *owners;  /* the label of most of the rows nearest to each landmark, or 0 */
    uint32_t (*counts)[SKELETON_RADII];
    SkeletonLink *links;
    size_t link_count;

    float radii[SKELETON_RADII]; /* squared and rising, in the units of the packed points */
    Sighting training;
    Sighting held_out;
} Skeleton;

/* Also fills the halves' sides. */
MUST_CHECK Status skeleton_build(const GapHalves *halves, Arena *arena, Skeleton *skeleton,
                                 Task *task);

/* The squared distance between two landmarks, in the units of the radii. */
float skeleton_distance(const Skeleton *skeleton, size_t first, size_t second);

/* The rows within one of the radii of a spot. */
uint32_t skeleton_count(const Skeleton *skeleton, const Sighting *rows, Spot spot, size_t radius);
