#include "seeding_kernel.h"

#include "num/vector/magnitudes.h"
#include "passes.h"

_Static_assert((int)KMEANS_TRIALS == (int)TILE_ROWS, "a survey weighs one tile of candidates");

/* Adds a tile's rows to the potentials, from part `first_part` of their spans on. */
VECTOR_INLINE void survey_tile(const Survey *survey, const TileQueries *newest,
                               const TileQueries *candidates, size_t first, size_t first_part,
                               Floats potentials[TILE_ROWS][VECTOR_PARTS]) {
    fetch_ahead(survey->points, first + FETCHED_ROWS_AHEAD);

    /* Only the first row of this tile is read, so the compiler drops the rest. */
    const Tile from_newest = tile_squared(newest, survey->points, first);
    const Tile tile = tile_squared(candidates, survey->points, first);

    VECTOR_UNROLL
    for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
        float *place = survey->closest + first + vector * FLOAT_LANES;
        Floats closest = magnitudes_min(floats_load(place), from_newest.surrogates[0][vector]);
        closest = magnitudes_max(closest, (Floats){0});
        floats_store(place, closest);

        VECTOR_UNROLL
        for (size_t trial = 0; trial < TILE_ROWS; trial++) {
            Floats left = magnitudes_min(closest, tile.surrogates[trial][vector]);
            if (survey->row_weights != NULL) {
                left *= floats_load(survey->row_weights + first + vector * FLOAT_LANES);
            }
            potentials[trial][(first_part + vector) % VECTOR_PARTS] += left;
        }
    }
}

static void survey_rows(const Survey *survey, size_t begin, size_t end) {
    const Points *points = survey->points;
    TileQueries newest;
    TileQueries candidates;
    for (size_t trial = 0; trial < TILE_ROWS; trial++) {
        newest.values[trial] = points_at(points, survey->newest);
        newest.norms[trial] = points->norms[survey->newest];
        candidates.values[trial] = points_at(points, survey->candidates[trial]);
        candidates.norms[trial] = points->norms[survey->candidates[trial]];
    }

    for (size_t block = begin; block < end; block += KMEANS_SEED_BLOCK) {
        const size_t block_end = size_min(block + KMEANS_SEED_BLOCK, end);
        Floats potentials[TILE_ROWS][VECTOR_PARTS] = {0};

        for (size_t first = block; first < block_end; first += size_max(TILE_WIDTH, FLOAT_SPAN)) {
            VECTOR_UNROLL
            for (size_t part = 0; part < VECTOR_PARTS; part += TILE_VECTORS) {
                survey_tile(survey, &newest, &candidates, first + part * FLOAT_LANES, part,
                            potentials);
            }
        }

        float *sums = survey->potentials + block / KMEANS_SEED_BLOCK * KMEANS_TRIALS;
        VECTOR_UNROLL
        for (size_t trial = 0; trial < TILE_ROWS; trial++) {
            const float sum = floats_total(potentials[trial]);
            sums[trial] = sum > 0 ? sum : 0;
        }
    }
}

const SeedingKernels KERNEL_NAME(seeding_kernels) = {survey_rows};
