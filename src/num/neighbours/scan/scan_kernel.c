#include "scan_kernel.h"

#include "base/macros.h"
#include "num/tile.h"

enum {
    RUN = 128, /* points whose surrogates are kept before any is looked at */
};

/* Some of TILE_WIDTH consecutive surrogates that were within a limit. */
typedef struct Hit {
    uint32_t bits;
    uint32_t place;
} Hit;

/* Hits are rare and come at random. Listing them without a branch keeps the tiles flowing. */
typedef struct Run {
    _Alignas(64) float surrogates[POINTS_BLOCK * RUN];
    Hit for_queries[(size_t)POINTS_BLOCK * RUN / TILE_WIDTH + 1];
    Hit for_points[(size_t)POINTS_BLOCK * RUN / TILE_WIDTH + 1];
    size_t query_hits;
    size_t point_hits;
} Run;

typedef struct Queries {
    Points points;
    float limits[POINTS_BLOCK];
    const uint32_t *numbers;
} Queries;

VECTOR_INLINE size_t count_within(const float *surrogates, size_t capacity, float limit) {
    size_t count = 0;
    for (size_t place = 0; place < capacity; place += FLOAT_LANES) {
        count += (size_t)__builtin_popcount(
            floats_bits_at_most(floats_load(surrogates + place), floats_splat(limit)));
    }
    return count;
}

/* Bisects for a surrogate that k members are within, or a few more. */
static void tighten(const Candidates *lists, size_t point, const Ranking *ranking) {
    float *surrogates = lists->surrogates + point * lists->capacity;
    const size_t count = lists->counts[point];
    for (size_t place = count; place < lists->capacity; place++) {
        surrogates[place] = INFINITY;
    }
    Floats least = floats_splat(INFINITY);
    Floats most = {0};
    for (size_t place = 0; place < lists->capacity; place += FLOAT_LANES) {
        const Floats part = floats_load(surrogates + place);
        least = floats_min(least, part);
        most = floats_max(most, floats_select(part < INFINITY, part, most));
    }

    float low = floats_least(least);
    float high = -floats_least(-most);
    const size_t enough = lists->k + lists->k / 16 + 1;
    for (size_t within = count, step = 0; within > enough && step < 24; step++) {
        const float middle = (low + high) / 2;
        const size_t found = count_within(surrogates, lists->capacity, middle);
        const bool holds = found >= lists->k;
        within = holds ? found : within;
        high = holds ? middle : high;
        low = holds ? low : middle;
    }
    candidates_trim(lists, point, high > 0 ? high : 0, ranking);
}

VECTOR_INLINE void add_member(const Candidates *lists, size_t point, size_t member, float surrogate,
                              const Ranking *ranking) {
    /* The limit may have fallen since the hit was listed. */
    const size_t place = lists->counts[point];
    const size_t count = place + ((surrogate <= lists->limits[point]) & (member != point));
    lists->surrogates[point * lists->capacity + place] = surrogate;
    lists->members[point * lists->capacity + place] = (uint32_t)member;
    lists->counts[point] = (uint32_t)count;

    if (count == lists->capacity) {
        tighten(lists, point, ranking);
    }
}

VECTOR_INLINE void measure_run(Run *run, bool steers, const Queries *queries,
                               const Targets *targets, size_t begin, bool mutual) {
    const Points *points = &targets->points;
    const size_t end = size_min(begin + RUN, points->rows);
    size_t query_hits = 0;
    size_t point_hits = 0;

    for (size_t first = begin; first < end; first += TILE_WIDTH) {
        for (size_t group = 0; group < queries->points.rows; group += TILE_ROWS) {
            const TileQueries asked = tile_queries(&queries->points, group);
            const Tile tile = steers ? tile_surrogates(&asked, points, first)
                                     : tile_screen_surrogates(&asked, points, first);

            VECTOR_UNROLL
            for (size_t query = 0; query < TILE_ROWS; query++) {
                const uint32_t place = (uint32_t)((group + query) * RUN + first - begin);
                uint32_t wanted = 0;
                VECTOR_UNROLL
                for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
                    const size_t lane = vector * FLOAT_LANES;
                    const Floats surrogates = tile.surrogates[query][vector];
                    floats_store(run->surrogates + place + lane, surrogates);
                    if (mutual) {
                        const Floats limits = floats_load(targets->limits + first + lane);
                        wanted |= floats_bits_at_most(surrogates, limits) << lane;
                    }
                }
                if (mutual) {
                    run->for_points[point_hits] = (Hit){wanted, place};
                    point_hits += wanted != 0;
                }
                const uint32_t found = tile_within(&tile, query, queries->limits[group + query]);
                run->for_queries[query_hits] = (Hit){found, place};
                query_hits += found != 0;
            }
        }
    }
    run->query_hits = query_hits;
    run->point_hits = point_hits;
}

VECTOR_INLINE void deliver_hits(const Run *run, const Candidates *lists, const Queries *queries,
                                const Targets *targets, size_t begin, bool to_queries,
                                const Ranking *ranking) {
    const Hit *hits = to_queries ? run->for_queries : run->for_points;
    const size_t count = to_queries ? run->query_hits : run->point_hits;

    /* Spelling the hits out first leaves one loop, whose end is the only surprise. Each turn takes
     * one bit, and the next hit is loaded when none is left. */
    uint16_t places[POINTS_BLOCK * RUN];
    size_t place_count = 0;
    for (size_t index = 0, bits = 0; index < count; index += bits == 0) {
        bits |= hits[index].bits & -(uint32_t)(bits == 0);
        places[place_count++] = (uint16_t)(hits[index].place + (size_t)__builtin_ctzl(bits));
        bits &= bits - 1;
    }

    for (size_t index = 0; index < place_count; index++) {
        const size_t place = places[index];
        const size_t query = queries->numbers[place / RUN];
        const size_t target = begin + place % RUN;
        const size_t point =
            targets->numbers != NULL ? targets->numbers[target] : targets->first + target;
        add_member(lists, to_queries ? query : point, to_queries ? point : query,
                   run->surrogates[place], ranking);
        if (!to_queries) {
            targets->limits[target] = lists->limits[point];
        }
    }
}

/* Spare places are infinitely far. */
VECTOR_INLINE void copy_points(const Points *points, const uint32_t *numbers, const Points *copies,
                               size_t room) {
    const size_t count = copies->rows;
    tile_gather(points, numbers, count, copies);
    for (size_t place = 0; place < room; place++) {
        copies->norms[place] = place < count ? points->norms[numbers[place]] : INFINITY;
    }
}

static void gather(const Candidates *lists, const Targets *targets) {
    const size_t count = targets->points.rows;
    copy_points(&lists->cells->points, targets->numbers, &targets->points,
                size_blocks(count, POINTS_PADDING) * POINTS_PADDING);
    for (size_t place = 0; place < count; place++) {
        targets->limits[place] = lists->limits[targets->numbers[place]];
    }
}

static void offer(const Candidates *shared, const uint32_t *numbers, size_t count,
                  const Targets *offered, const ScanRoom *room) {
    /* Copies, which the compiler knows that no store to a list can change. */
    const Candidates lists = *shared;
    const Targets targets = *offered;
    float norms[POINTS_BLOCK];
    Queries queries = {
        .points = {.rows = count,
                   .columns = targets.points.columns,
                   .values = room->queries,
                   .norms = norms},
        .numbers = numbers,
    };
    copy_points(&lists.cells->points, numbers, &queries.points, POINTS_BLOCK);

    Run run;
    for (size_t begin = 0; begin < targets.points.rows; begin += RUN) {
        for (size_t query = 0; query < count; query++) {
            queries.limits[query] = lists.limits[numbers[query]];
        }
        if (targets.limits != NULL) {
            measure_run(&run, lists.steers, &queries, &targets, begin, true);
            deliver_hits(&run, &lists, &queries, &targets, begin, false, &room->ranking);
        } else {
            measure_run(&run, lists.steers, &queries, &targets, begin, false);
        }
        deliver_hits(&run, &lists, &queries, &targets, begin, true, &room->ranking);
    }
}

static void project(const Points *points, const Cell *cell, const float *direction,
                    float *heights) {
    for (size_t first = cell->begin; first < cell->end; first += POINTS_PADDING) {
        Floats sums[POINTS_PADDING / FLOAT_LANES] = {0};
        const float *values[POINTS_PADDING / FLOAT_LANES];
        VECTOR_UNROLL
        for (size_t part = 0; part < COUNT_OF(sums); part++) {
            values[part] = points_at(points, first + part * FLOAT_LANES);
        }

        for (size_t column = 0; column < points->columns; column++) {
            VECTOR_UNROLL
            for (size_t part = 0; part < COUNT_OF(sums); part++) {
                sums[part] += floats_load(values[part] + column * POINTS_BLOCK) * direction[column];
            }
        }
        VECTOR_UNROLL
        for (size_t part = 0; part < COUNT_OF(sums); part++) {
            floats_store(heights + first - cell->begin + part * FLOAT_LANES, sums[part]);
        }
    }
}

static void assign(const Points *points, size_t begin, size_t end, const Points *centres,
                   uint32_t *nearest) {
    for (size_t first = begin; first < end; first += TILE_WIDTH) {
        Floats least[TILE_VECTORS];
        Ints numbers[TILE_VECTORS] = {0};
        for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
            least[vector] = floats_splat(INFINITY);
        }
        for (size_t group = 0; group < centres->rows; group += TILE_ROWS) {
            const TileQueries asked = tile_queries(centres, group);
            const Tile tile = tile_surrogates(&asked, points, first);
            VECTOR_UNROLL
            for (size_t part = 0; part < (size_t)TILE_ROWS * TILE_VECTORS; part++) {
                const size_t query = part / TILE_VECTORS;
                const size_t vector = part % TILE_VECTORS;
                const Ints nearer = tile.surrogates[query][vector] < least[vector];
                least[vector] = floats_min(tile.surrogates[query][vector], least[vector]);
                numbers[vector] =
                    ints_select(nearer, ints_splat((int32_t)(group + query)), numbers[vector]);
            }
        }
        memcpy(nearest + first, numbers, size_min(TILE_WIDTH, end - first) * sizeof *nearest);
    }
}

const ScanKernels KERNEL_NAME(scan_kernels) = {
    .offer = offer,
    .gather = gather,
    .tighten = tighten,
    .project = project,
    .assign = assign,
};
