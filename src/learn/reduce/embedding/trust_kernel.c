#include "trust_kernel.h"

#include "base/macros.h"
#include "num/tile.h"

enum {
    RUN = 256,
};

/* A row's packed surrogates to RUN points, or fewer at the end. */
typedef struct Line {
    const Points *points;
    const uint32_t *runs;
    const double *row;
    float norm;
    const float *surrogates;
    size_t begin;
    size_t count; /* with padding */
} Line;

static double exact_surrogate(const Line *line, size_t point) {
    const Points *points = line->points;
    return metric_surrogate(points->metric, line->row, matrix_row(&points->exact, point),
                            points->columns);
}

static uint32_t count_line(const Line *line, size_t rival, double rival_surrogate) {
    const float packed = points_pack_surrogate(line->points, rival_surrogate);
    const float error = points_error(line->points, line->norm, 3 * (line->norm + packed));
    Ints surely = {0};
    Ints perhaps = {0};
    for (size_t place = 0; place < line->count; place += FLOAT_LANES) {
        const Floats surrogates = floats_load(line->surrogates + place);
        surely -= surrogates < packed - error;
        perhaps -= surrogates <= packed + error;
    }
    uint32_t count = 0;
    VECTOR_UNROLL
    for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
        count += (uint32_t)surely[lane];
    }
    if (ints_bits(surely != perhaps) == 0) {
        return count;
    }

    size_t measured_run = SIZE_MAX;
    double surrogate = 0;
    for (size_t place = 0; place < line->count; place += FLOAT_LANES) {
        const Floats surrogates = floats_load(line->surrogates + place);
        uint32_t close = ints_bits((surrogates >= packed - error) & (surrogates <= packed + error));
        for (; close != 0; close &= close - 1) {
            const size_t point = line->begin + place + (size_t)__builtin_ctz(close);
            if (line->runs[point] != measured_run) {
                measured_run = line->runs[point];
                surrogate = exact_surrogate(line, point);
            }
            count += surrogate < rival_surrogate || (surrogate == rival_surrogate && point < rival);
        }
    }
    return count;
}

static void fill_surrogates(const Points *points, const Points *queries, size_t first, size_t begin,
                            size_t count, float (*surrogates)[RUN]) {
    for (size_t place = 0; place < count; place += TILE_WIDTH) {
        for (size_t group = 0; group < POINTS_BLOCK; group += TILE_ROWS) {
            const TileQueries asked = tile_queries(queries, first + group);
            const Tile tile = tile_screen_surrogates(&asked, points, begin + place);
            VECTOR_UNROLL
            for (size_t query = 0; query < TILE_ROWS; query++) {
                VECTOR_UNROLL
                for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
                    floats_store(surrogates[group + query] + place + vector * FLOAT_LANES,
                                 tile.surrogates[query][vector]);
                }
            }
        }
    }
}

static void fill_general(const Points *points, const Points *queries, size_t first, size_t begin,
                         size_t count, float (*surrogates)[RUN]) {
    double distances[RUN * POINTS_BLOCK];
    const size_t end = size_max(begin, size_min(begin + count, points->rows));
    points_measure_block(points, queries, first, begin, end, distances);
    for (size_t query = 0; query < POINTS_BLOCK; query++) {
        for (size_t place = 0; place < count; place++) {
            surrogates[query][place] =
                begin + place < end
                    ? points_pack_surrogate(points, distances[place * POINTS_BLOCK + query])
                    : INFINITY;
        }
    }
}

static void count_nearer(const Points *points, const uint32_t *runs, const Points *queries,
                         size_t first, const Rival *rivals, size_t k, size_t begin, size_t end,
                         uint32_t *nearer) {
    _Alignas(64) float surrogates[POINTS_BLOCK][RUN];

    for (size_t start = begin; start < end; start += RUN) {
        const size_t count = size_min(RUN, end - start);
        if (metric_is_general(points->metric)) {
            fill_general(points, queries, first, start, count, surrogates);
        } else {
            fill_surrogates(points, queries, first, start, count, surrogates);
        }

        for (size_t query = first; query < size_min(first + POINTS_BLOCK, queries->rows); query++) {
            const Line line = {
                .points = points,
                .runs = runs,
                .row = matrix_row(&queries->exact, query),
                .norm = queries->norms[query],
                .surrogates = surrogates[query - first],
                .begin = start,
                .count = count,
            };
            for (size_t place = query * k; place < (query + 1) * k; place++) {
                nearer[place] += count_line(&line, rivals[place].row, rivals[place].surrogate);
            }
        }
    }
}

const TrustKernels KERNEL_NAME(trust_kernels) = {.count_nearer = count_nearer};
