#pragma once

#include "num/points.h"

enum {
    SKELETON_RADII = 8,
    SKELETON_BATCH = 4,
};

/* A point on the segment between two landmarks, known only through the rows' squared distances to
 * its ends: at share t it is (1 - t) first + t second - t (1 - t) length from a row. */
typedef struct SkeletonProbe {
    const float *first;
    const float *second;
    float share;
    float length; /* squared */
} SkeletonProbe;

typedef struct SkeletonKernels {
    /* Fills the lines of `distances` for SKELETON_BATCH landmarks from `first`, a multiple of that:
     * their squared distances to each of the padded rows. */
    void (*distances)(const Points *landmarks, size_t first, const Points *rows, float *distances);

    /* The rows within each of SKELETON_RADII squared radii of the probe. */
    void (*count)(const SkeletonProbe *probe, size_t padded_rows, const float *radii,
                  uint32_t *counts);
} SkeletonKernels;

KERNEL_DECLARE(SkeletonKernels, skeleton_kernels);
