#include "candidates.h"

#include "base/macros.h"
#include "base/sort.h"
#include "num/neighbours.h"

#include <float.h>

enum {
    LEAST_ROOM = 16,
};

size_t candidates_capacity(size_t k) {
    return size_blocks(k + size_max(LEAST_ROOM, 2 * k / 3), KERNEL_MOST_LANES) * KERNEL_MOST_LANES;
}

Candidates candidates_create(Arena *arena, const Cells *cells, size_t k) {
    const size_t rows = cells->points.padded_rows;
    const size_t capacity = candidates_capacity(k);
    const Candidates lists = {
        .cells = cells,
        .k = k,
        .capacity = capacity,
        .limits = ARENA_ARRAY(arena, float, rows),
        .counts = ARENA_ARRAY(arena, uint32_t, rows),
        .surrogates = arena_allocate(arena, rows, capacity * sizeof(float)),
        .members = arena_allocate(arena, rows, capacity * sizeof(uint32_t)),
    };
    for (size_t point = 0; point < rows && lists.limits != NULL && lists.counts != NULL; point++) {
        candidates_clear(&lists, point);
    }
    return lists;
}

Ranking candidates_create_ranking(Arena *arena, const Candidates *lists) {
    return (Ranking){
        .keys = ARENA_ARRAY(arena, uint64_t, 2 * lists->capacity),
        .members = ARENA_ARRAY(arena, uint32_t, lists->capacity),
        .surrogates = ARENA_ARRAY(arena, double, lists->capacity),
        .places = ARENA_ARRAY(arena, uint32_t, 2 * lists->capacity),
    };
}

void candidates_clear(const Candidates *lists, size_t point) {
    /* Finite, so that padding never passes. */
    lists->limits[point] = FLT_MAX;
    lists->counts[point] = 0;
}

void candidates_rank(const Candidates *lists, size_t point, const Ranking *ranking) {
    const Cells *cells = lists->cells;
    const uint32_t *members = lists->members + point * lists->capacity;
    const size_t count = lists->counts[point];
    uint32_t *places = ranking->places;

    for (size_t place = 0; place < count; place++) {
        places[place] = cells->rows[members[place]];
    }
    neighbours_measure(cells->points.metric, matrix_row(&cells->points.exact, cells->rows[point]),
                       &cells->points.exact, places, count, ranking->surrogates);
    for (size_t place = 0; place < count; place++) {
        ranking->keys[place] = sort_key(ranking->surrogates[place]);
        places[place] = (uint32_t)place;
    }
    sort_pairs(ranking->keys, places, count, ranking->keys + count, places + count);

    for (size_t begin = 0, end = 1; end <= count; end++) {
        if (end < count && ranking->keys[end] == ranking->keys[begin]) {
            continue;
        }
        if (end - begin > 1) {
            for (size_t tied = begin; tied < end; tied++) {
                ranking->keys[tied] = cells->rows[members[places[tied]]];
            }
            sort_pairs(ranking->keys + begin, places + begin, end - begin, ranking->keys + count,
                       places + count);
        }
        begin = end;
    }
}

/* The greatest packed surrogate of a point as near as one whose own is `surrogate`. Such a point's
 * norm is at most twice the sum of this point's norm and its surrogate, and both surrogates may
 * have been rounded. */
static float limit_for(const Points *points, size_t point, float surrogate) {
    const float norm = points->norms[point];
    return surrogate + 2 * points_error(points, norm, 3 * (norm + surrogate));
}

static void keep_nearest(const Candidates *lists, size_t point, const Ranking *ranking) {
    float *surrogates = lists->surrogates + point * lists->capacity;
    uint32_t *members = lists->members + point * lists->capacity;
    candidates_rank(lists, point, ranking);
    memcpy(ranking->members, members, lists->counts[point] * sizeof *members);

    for (size_t rank = 0; rank < lists->k; rank++) {
        const uint32_t place = ranking->places[rank];
        members[rank] = ranking->members[place];
        surrogates[rank] = points_pack_surrogate(&lists->cells->points, ranking->surrogates[place]);
    }
    lists->counts[point] = (uint32_t)lists->k;
    lists->limits[point] = limit_for(&lists->cells->points, point, surrogates[lists->k - 1]);
}

void candidates_trim(const Candidates *lists, size_t point, float surrogate,
                     const Ranking *ranking) {
    float *surrogates = lists->surrogates + point * lists->capacity;
    uint32_t *members = lists->members + point * lists->capacity;
    const float widened = limit_for(&lists->cells->points, point, surrogate);
    const float limit = widened < lists->limits[point] ? widened : lists->limits[point];
    const size_t count = lists->counts[point];

    size_t kept = 0;
    for (size_t place = 0; place < count; place++) {
        const float own = surrogates[place];
        surrogates[kept] = own;
        members[kept] = members[place];
        kept += own <= limit;
    }
    lists->counts[point] = (uint32_t)kept;
    lists->limits[point] = limit;

    if (2 * kept > lists->k + lists->capacity) {
        keep_nearest(lists, point, ranking);
    }
}
