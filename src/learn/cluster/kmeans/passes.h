/* What the kernels of k-means share, for *_kernel.c files. */
#pragma once

#include "assignment.h"
#include "base/macros.h"
#include "num/tile.h"

enum {
    FETCHED_ROWS_AHEAD = 128,
    CACHED_VALUES = 1 << 21,
    FETCHED_COLUMNS = 16, /* by then the processor has seen the stride */
};

VECTOR_INLINE bool fits_in_cache(const Points *points) {
    return points->rows * points->columns < CACHED_VALUES;
}

/* Asks for a row's block of columns from memory, if the points are too many for the cache. */
VECTOR_INLINE void fetch_ahead(const Points *points, size_t row) {
    if (fits_in_cache(points) || row >= points->rows) {
        return;
    }
    const float *values = points_at(points, row);
    for (size_t column = 0; column < size_min(points->columns, FETCHED_COLUMNS); column++) {
        __builtin_prefetch(values + column * POINTS_BLOCK);
    }
}

/* Adds a squared difference to a screen's sum, unless the row's value is NaN. */
VECTOR_INLINE Floats add_present_square(Floats sum, Floats values, Floats centroid) {
    const Ints present = values > -INFINITY;
    const Floats difference = (Floats)((Ints)(values - centroid) & present);
    return floats_screen_multiply_add(difference, difference, sum);
}

/* A screen's squared distances from TILE_ROWS centroids. Over the cells that a row has, they too
 * are within points_error; nor does a centroid move further in those columns than in all. */
VECTOR_INLINE Tile screen_tile(const Points *centroids, size_t first_centroid, const Points *points,
                               size_t first_row, bool has_missing) {
    const TileQueries queries = tile_queries(centroids, first_centroid);
    if (!has_missing) {
        return tile_screen_squared(&queries, points, first_row);
    }

    Tile tile = {0};
    for (size_t offset = 0; offset < points->columns * POINTS_BLOCK; offset += POINTS_BLOCK) {
        VECTOR_UNROLL
        for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
            const Floats values =
                floats_load(points_at(points, first_row + vector * FLOAT_LANES) + offset);
            VECTOR_UNROLL
            for (size_t query = 0; query < TILE_ROWS; query++) {
                Floats *sum = &tile.surrogates[query][vector];
                *sum =
                    add_present_square(*sum, values, floats_splat(queries.values[query][offset]));
            }
        }
    }
    return tile;
}

/* The nearest so far of the centroids that contend for a close call, in rising order of number. */
typedef struct Contest {
    int32_t label;
    double least;
} Contest;

VECTOR_INLINE void contend(Contest *contest, const Assignment *assignment, size_t row,
                           size_t cluster) {
    const double squared = assignment_distance(assignment->sample, row,
                                               matrix_row(&assignment->centroids->exact, cluster));
    if (squared < contest->least) {
        *contest = (Contest){(int32_t)cluster, squared};
    }
}

VECTOR_INLINE void add_to_tally(const Assignment *assignment, size_t cluster, const double *row,
                                double weight) {
    const size_t columns = assignment->anchors->columns;
    const double *anchor = matrix_row(assignment->anchors, cluster);
    double *sums = assignment->tally.sums + cluster * columns;
    if (!assignment->sample->has_missing) {
        assignment->tally.masses[cluster] += weight;
#pragma omp simd
        for (size_t column = 0; column < columns; column++) {
            sums[column] += weight * (row[column] - anchor[column]);
        }
        return;
    }

    double *masses = assignment->tally.masses + cluster * columns;
#pragma omp simd
    for (size_t column = 0; column < columns; column++) {
        const double term = weight * (row[column] - anchor[column]);
        sums[column] += isnan(term) ? 0 : term;
        masses[column] += isnan(term) ? 0 : weight;
    }
}

/* Returns whether the row changed its cluster. */
VECTOR_INLINE bool move_row(const Assignment *assignment, size_t row, int32_t label) {
    const int32_t old_label = assignment->labels[row];
    if (label == old_label) {
        return false;
    }

    const double *values = matrix_row(&assignment->sample->matrix, row);
    const double weight = sample_weight(assignment->sample, row);
    if (old_label >= 0) {
        assignment->tally.counts[old_label]--;
        add_to_tally(assignment, (size_t)old_label, values, -weight);
    }
    assignment->tally.counts[label]++;
    add_to_tally(assignment, (size_t)label, values, weight);
    assignment->labels[row] = label;
    return true;
}
