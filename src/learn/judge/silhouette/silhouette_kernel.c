/* Distances come from differences here, not from the products of num/tile.h: a square root would
 * turn that tile's error of 1e-7 between near rows into one of 3e-4. */
#include "silhouette_kernel.h"

#include "base/macros.h"
#include "num/tile.h"
#include "num/vector/transpose.h"

_Static_assert(TILE_ROWS == 4, "a tile is transposed in fours");

#define BLOCK_VECTORS (SILHOUETTE_BLOCK / FLOAT_LANES)

/* The distances between two blocks, with the rows of one in lanes, and again with the other's. */
typedef struct Distances {
    Floats by_target[SILHOUETTE_BLOCK][BLOCK_VECTORS];
    Floats by_query[SILHOUETTE_BLOCK][BLOCK_VECTORS];
} Distances;

/* Between TILE_WIDTH queries and TILE_ROWS targets. */
VECTOR_INLINE Tile measure_tile(const SplitPoints *queries, size_t first_query,
                                const SplitPoints *targets, size_t first_target, Metric metric,
                                bool precise) {
    const Points *lanes = &queries->points;
    const Points *points = &targets->points;
    const size_t to = (size_t)(points_at(points, first_target) - points->values);
    const size_t from = (size_t)(points_at(lanes, first_query) - lanes->values);
    const size_t apart = (size_t)(points_at(lanes, FLOAT_LANES) - lanes->values);

    Tile tile = {0};
    for (size_t offset = 0; offset < points->columns * POINTS_BLOCK; offset += POINTS_BLOCK) {
        VECTOR_UNROLL
        for (size_t row = 0; row < TILE_ROWS; row++) {
            VECTOR_UNROLL
            for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
                const size_t query = from + vector * apart + offset;
                const size_t target = to + row + offset;
                Floats difference = floats_load(lanes->values + query) - points->values[target];
                if (precise) {
                    difference +=
                        floats_load(queries->remainders + query) - targets->remainders[target];
                }
                Floats *surrogate = &tile.surrogates[row][vector];
                *surrogate +=
                    metric == METRIC_MANHATTAN ? floats_abs(difference) : difference * difference;
            }
        }
    }
    return tile;
}

/* Cosine distances come doubled. */
VECTOR_INLINE void measure_as(const BlockPair *pair, Metric metric, bool precise,
                              Distances *distances) {
    const SplitPoints queries = *pair->queries;
    const SplitPoints targets = *pair->targets;
    const size_t first_query = pair->query_block * SILHOUETTE_BLOCK;
    const size_t first_target = pair->target_block * SILHOUETTE_BLOCK;
    const bool mirrored = pair->target_sums != NULL;

    for (size_t query = 0; query < SILHOUETTE_BLOCK; query += TILE_WIDTH) {
        for (size_t target = 0; target < SILHOUETTE_BLOCK; target += TILE_ROWS) {
            const Tile tile = measure_tile(&queries, first_query + query, &targets,
                                           first_target + target, metric, precise);
            VECTOR_UNROLL
            for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
                const size_t lane = query + vector * FLOAT_LANES;
                Floats found[TILE_ROWS];
                VECTOR_UNROLL
                for (size_t row = 0; row < TILE_ROWS; row++) {
                    const Floats surrogate = tile.surrogates[row][vector];
                    found[row] = metric == METRIC_EUCLIDEAN ? floats_sqrt(surrogate) : surrogate;
                    distances->by_target[target + row][lane / FLOAT_LANES] = found[row];
                }
                if (mirrored) {
                    floats_store_transposed((float *)distances->by_query[lane] + target,
                                            SILHOUETTE_BLOCK, found);
                }
            }
        }
    }
}

VECTOR_INLINE void measure(const BlockPair *pair, bool precise, Distances *distances) {
    const Metric metric = pair->targets->points.metric;
    if (metric == METRIC_EUCLIDEAN) {
        measure_as(pair, METRIC_EUCLIDEAN, precise, distances);
    } else if (metric == METRIC_MANHATTAN) {
        measure_as(pair, METRIC_MANHATTAN, precise, distances);
    } else {
        measure_as(pair, METRIC_COSINE, precise, distances);
    }
}

static void measure_general(const BlockPair *pair, Distances *distances) {
    const Points *targets = &pair->targets->points;
    const size_t begin = pair->target_block * SILHOUETTE_BLOCK;
    const size_t end = size_min(begin + SILHOUETTE_BLOCK, targets->rows);
    float *by_target = (float *)distances->by_target;
    float *by_query = (float *)distances->by_query;

    for (size_t first = 0; first < SILHOUETTE_BLOCK; first += POINTS_BLOCK) {
        double found[SILHOUETTE_BLOCK * POINTS_BLOCK] = {0};
        points_measure_block(targets, &pair->queries->points,
                             pair->query_block * SILHOUETTE_BLOCK + first, begin, end, found);
        for (size_t cell = 0; cell < COUNT_OF(found); cell++) {
            const size_t target = cell / POINTS_BLOCK;
            const size_t query = first + cell % POINTS_BLOCK;
            by_target[target * SILHOUETTE_BLOCK + query] = (float)found[cell];
            by_query[query * SILHOUETTE_BLOCK + target] = (float)found[cell];
        }
    }
}

/* Adds up the lines of each of a block's runs, and credits that to the run's slots. */
static void credit_runs(const Runs *runs, size_t block, Floats (*lines)[BLOCK_VECTORS],
                        double share, double *sums) {
    for (size_t run = runs->firsts[block]; run < runs->firsts[block + 1]; run++) {
        Floats totals[BLOCK_VECTORS] = {0};
        for (size_t row = runs->starts[run]; row < runs->starts[run + 1]; row++) {
            const float weight = runs->weights != NULL ? runs->weights[row] : 1;
            VECTOR_UNROLL
            for (size_t vector = 0; vector < BLOCK_VECTORS; vector++) {
                totals[vector] += weight * lines[row % SILHOUETTE_BLOCK][vector];
            }
        }
        float values[SILHOUETTE_BLOCK];
        memcpy(values, totals, sizeof values);

        Doubles credits[2 * BLOCK_VECTORS];
        VECTOR_UNROLL
        for (size_t part = 0; part < COUNT_OF(credits); part++) {
            credits[part] = doubles_load_floats(values + part * DOUBLE_LANES) * share;
        }
        for (size_t clustering = 0; clustering < runs->clusterings; clustering++) {
            const size_t slot = runs->slots[run * runs->clusterings + clustering];
            VECTOR_UNROLL
            for (size_t part = 0; part < COUNT_OF(credits); part++) {
                double *sum = sums + slot * SILHOUETTE_BLOCK + part * DOUBLE_LANES;
                doubles_store(sum, doubles_load(sum) + credits[part]);
            }
        }
    }
}

static void add_distances(const BlockPair *pair) {
    Distances distances;
    const Metric metric = pair->targets->points.metric;
    if (metric_is_general(metric)) {
        measure_general(pair, &distances);
    } else if (pair->precise) {
        measure(pair, true, &distances);
    } else {
        measure(pair, false, &distances);
    }

    const double share = metric == METRIC_COSINE || metric == METRIC_CORRELATION ? 0.5 : 1;
    credit_runs(pair->runs, pair->target_block, distances.by_target, share, pair->query_sums);
    if (pair->target_sums != NULL) {
        credit_runs(pair->runs, pair->query_block, distances.by_query, share, pair->target_sums);
    }
}

const SilhouetteKernels KERNEL_NAME(silhouette_kernels) = {.add_distances = add_distances};
