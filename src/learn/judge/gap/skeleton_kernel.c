#include "skeleton_kernel.h"

#include "num/tile.h"

_Static_assert((int)SKELETON_BATCH == (int)TILE_ROWS, "A batch of landmarks is one tile high");

static void distances(const Points *landmarks, size_t first, const Points *rows, float *distances) {
    const TileQueries queries = tile_queries(landmarks, first);

    for (size_t row = 0; row < rows->padded_rows; row += TILE_WIDTH) {
        const Tile tile = tile_squared(&queries, rows, row);
        VECTOR_UNROLL
        for (size_t query = 0; query < TILE_ROWS; query++) {
            float *line = distances + (first + query) * rows->padded_rows + row;
            VECTOR_UNROLL
            for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
                floats_store(line + vector * FLOAT_LANES, tile.surrogates[query][vector]);
            }
        }
    }
}

/* Padding is at an infinite or undefined distance, and so is never counted. */
static void count(const SkeletonProbe *probe, size_t padded_rows, const float *radii,
                  uint32_t *counts) {
    const float share = probe->share;
    const float sag = share * (1 - share) * probe->length;
    Ints sums[SKELETON_RADII] = {0};

    for (size_t row = 0; row < padded_rows; row += FLOAT_LANES) {
        const Floats distance = (1 - share) * floats_load(probe->first + row) +
                                share * floats_load(probe->second + row) - sag;
        VECTOR_UNROLL
        for (size_t radius = 0; radius < SKELETON_RADII; radius++) {
            sums[radius] -= distance <= radii[radius];
        }
    }

    for (size_t radius = 0; radius < SKELETON_RADII; radius++) {
        counts[radius] = 0;
        for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
            counts[radius] += (uint32_t)sums[radius][lane];
        }
    }
}

const SkeletonKernels KERNEL_NAME(skeleton_kernels) = {.distances = distances, .count = count};
