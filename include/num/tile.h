/* The distance tile, for *_kernel.c files: the packed surrogates (num/metric.h, num/points.h)
 * between TILE_ROWS query rows and TILE_WIDTH consecutive points, left in registers for the
 * caller's own step, such as an argmin, a comparison or a sum.
 *
 * A surrogate is within points_error of the truth, so it may be slightly negative; settle close
 * calls with metric_surrogate. Surrogates to or from padding are infinite, and never NaN. The last
 * digits of a screen's surrogates depend on the processor; those of the others do not. */
#pragma once

#include "base/macros.h"
#include "num/points.h"
#include "num/vector.h"

#include <float.h>

enum {
    TILE_ROWS = 4,
    TILE_VECTORS = 2,
};

#define TILE_WIDTH (TILE_VECTORS * FLOAT_LANES)

typedef struct TileQueries {
    const float *values[TILE_ROWS]; /* as from points_at */
    float norms[TILE_ROWS];
} TileQueries;

/* surrogates[query][vector][lane] belongs to point first + vector * FLOAT_LANES + lane. */
typedef struct Tile {
    Floats surrogates[TILE_ROWS][TILE_VECTORS];
} Tile;

/* Rows `first` onwards, where `first` is a multiple of TILE_ROWS. */
VECTOR_INLINE TileQueries tile_queries(const Points *points, size_t first) {
    TileQueries queries;
    const float *values = points_at(points, first);
    VECTOR_UNROLL
    for (size_t query = 0; query < TILE_ROWS; query++) {
        queries.values[query] = values + query;
        queries.norms[query] = points->norms[first + query];
    }
    return queries;
}

/* Copies the values of some rows to the start of `picked`, four at a time, which quarters the
 * stores. The last row fills any spare place. */
VECTOR_INLINE void tile_gather(const Points *points, const uint32_t *rows, size_t count,
                               const Points *picked) {
    const size_t end = points->columns * POINTS_BLOCK;
    for (size_t first = 0; first < count; first += 4) {
        const float *from[4];
        VECTOR_UNROLL
        for (size_t index = 0; index < 4; index++) {
            from[index] = points_at(points, rows[size_min(first + index, count - 1)]);
        }

        float *to = points_at(picked, first);
        for (size_t offset = 0; offset < end; offset += POINTS_BLOCK) {
            const FourFloats values = {from[0][offset], from[1][offset], from[2][offset],
                                       from[3][offset]};
            memcpy(to + offset, &values, sizeof values);
        }
    }
}

typedef enum TileTerm {
    TILE_PRODUCT,
    TILE_SCREEN_PRODUCT,
    TILE_DIFFERENCE,
} TileTerm;

/* Adds each column's term to the tile. */
VECTOR_INLINE void tile_accumulate(Tile *tile, const TileQueries *queries, const Points *points,
                                   size_t first, TileTerm term) {
    const float *values[TILE_VECTORS];
    VECTOR_UNROLL
    for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
        values[vector] = points_at(points, first + vector * FLOAT_LANES);
    }

    const size_t end = points->columns * POINTS_BLOCK;
    for (size_t offset = 0; offset < end; offset += POINTS_BLOCK) {
        Floats column[TILE_VECTORS];
        VECTOR_UNROLL
        for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
            column[vector] = floats_load(values[vector] + offset);
        }
        VECTOR_UNROLL
        for (size_t query = 0; query < TILE_ROWS; query++) {
            const Floats value = floats_splat(queries->values[query][offset]);
            VECTOR_UNROLL
            for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
                Floats *sum = &tile->surrogates[query][vector];
                *sum = term == TILE_DIFFERENCE ? *sum + floats_abs(value - column[vector])
                       : term == TILE_PRODUCT
                           ? *sum + value * column[vector]
                           : floats_screen_multiply_add(value, column[vector], *sum);
            }
        }
    }
}

/* As |q|^2 + |p|^2 - 2 q.p. Doubling is exact, so that step may be fused on any processor. */
VECTOR_INLINE Tile tile_from_products(const TileQueries *queries, const Points *points,
                                      size_t first, TileTerm term) {
    Tile tile = {0};
    tile_accumulate(&tile, queries, points, first, term);

    VECTOR_UNROLL
    for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
        const Floats norms = floats_load(points->norms + first + vector * FLOAT_LANES);
        VECTOR_UNROLL
        for (size_t query = 0; query < TILE_ROWS; query++) {
            tile.surrogates[query][vector] = floats_screen_multiply_add(
                tile.surrogates[query][vector], floats_splat(-2), norms + queries->norms[query]);
        }
    }
    return tile;
}

/* Squared Euclidean distances. `first` is a multiple of TILE_WIDTH. */
VECTOR_INLINE Tile tile_squared(const TileQueries *queries, const Points *points, size_t first) {
    return tile_from_products(queries, points, first, TILE_PRODUCT);
}

VECTOR_INLINE Tile tile_screen_squared(const TileQueries *queries, const Points *points,
                                       size_t first) {
    return tile_from_products(queries, points, first, TILE_SCREEN_PRODUCT);
}

VECTOR_INLINE Tile tile_manhattan(const TileQueries *queries, const Points *points, size_t first) {
    Tile tile;
    VECTOR_UNROLL
    for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
        const Floats norms = floats_load(points->norms + first + vector * FLOAT_LANES);
        VECTOR_UNROLL
        for (size_t query = 0; query < TILE_ROWS; query++) {
            /* Zero between real rows, and infinite with padding. */
            const Floats both = norms + queries->norms[query];
            tile.surrogates[query][vector] = both - floats_min(both, floats_splat(FLT_MAX));
        }
    }
    tile_accumulate(&tile, queries, points, first, TILE_DIFFERENCE);
    return tile;
}

/* Whichever the points' metric calls for. */
VECTOR_INLINE Tile tile_surrogates(const TileQueries *queries, const Points *points, size_t first) {
    return points->metric == METRIC_MANHATTAN ? tile_manhattan(queries, points, first)
                                              : tile_squared(queries, points, first);
}

VECTOR_INLINE Tile tile_screen_surrogates(const TileQueries *queries, const Points *points,
                                          size_t first) {
    return points->metric == METRIC_MANHATTAN ? tile_manhattan(queries, points, first)
                                              : tile_screen_squared(queries, points, first);
}

/* One bit for each of a query's TILE_WIDTH surrogates that is at most `limit`, the first point
 * lowest.
 */
VECTOR_INLINE uint32_t tile_within(const Tile *tile, size_t query, float limit) {
    uint32_t bits = 0;
    VECTOR_UNROLL
    for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
        bits |= floats_bits_at_most(tile->surrogates[query][vector], floats_splat(limit))
                << (vector * FLOAT_LANES);
    }
    return bits;
}
