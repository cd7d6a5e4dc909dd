/* Assignment with a bound for each row and centroid. Among many centroids in many dimensions a row
 * always has a near rival, so one bound for all rivals would spare hardly any row.
 *
 * Elkan, C. (2003). Using the triangle inequality to accelerate k-means. Proceedings of the
 * Twentieth International Conference on Machine Learning, 147-153. */
#include "num/vector/transpose.h"
#include "passes.h"

enum {
    LONE_COST = 3, /* a distance on its own takes as long as this many in a tile */
    RUNNING_SUMS = 4,
};

/* More than what the few roundings of a bound and its drift can add up to, relative to them. */
static const float slack = 0x1p-20F;

/* A row's search. Its rivals are the centroids that the bounds have not ruled out, which always
 * include the nearest. */
typedef struct Search {
    size_t row;
    float *lowers;
    float upper; /* for the distance to the nearest centroid */
    uint32_t *rivals;
    size_t count;
} Search;

VECTOR_INLINE float *lowers_of(const Assignment *assignment, size_t row) {
    return assignment->elkan.lowers + row * elkan_padded(assignment->centroids->rows);
}

VECTOR_INLINE float upper_of(const Assignment *assignment, size_t row) {
    const float drift = assignment->elkan.drifts[assignment->labels[row]];
    return assignment->elkan.uppers[row] + drift * (1 + slack);
}

/* A bit for each rival among the FLOAT_LANES centroids from `first` on. */
VECTOR_INLINE uint32_t rival_bits(const float *lowers, const float *drifts, size_t first,
                                  float upper) {
    return floats_bits_at_most(floats_load(lowers + first),
                               (floats_load(drifts + first) + upper) * (1 + slack));
}

VECTOR_INLINE size_t count_rivals(const Assignment *assignment, size_t row, float upper) {
    const float *lowers = lowers_of(assignment, row);
    size_t count = 0;
    for (size_t first = 0; first < assignment->centroids->rows; first += FLOAT_LANES) {
        count +=
            (size_t)__builtin_popcount(rival_bits(lowers, assignment->elkan.drifts, first, upper));
    }
    return count;
}

VECTOR_INLINE void list_rivals(const Assignment *assignment, Search *search) {
    search->count = 0;
    for (size_t word = 0; word < assignment->centroids->rows; word += 64) {
        const size_t end = size_min(word + 64, assignment->centroids->rows);
        uint64_t bits = 0;
        for (size_t first = word; first < end; first += FLOAT_LANES) {
            bits |=
                (uint64_t)rival_bits(search->lowers, assignment->elkan.drifts, first, search->upper)
                << (first - word);
        }
        for (; bits != 0; bits &= bits - 1) {
            search->rivals[search->count++] = (uint32_t)word + (uint32_t)__builtin_ctzll(bits);
        }
    }
}

/* Sets every bound of TILE_WIDTH rows afresh. */
static void measure_tile(const Assignment *assignment, size_t first_row, float *uppers) {
    const Points points = *assignment->points;
    const Points centroids = *assignment->centroids;
    const float least_error = points_error(&points, 0, 0);
    const float per_norm = points_error(&points, 1, 0);
    Floats nearest[TILE_VECTORS] = {floats_splat(INFINITY), floats_splat(INFINITY)};

    for (size_t first = 0; first < centroids.rows; first += TILE_ROWS) {
        const Tile tile =
            screen_tile(&centroids, first, &points, first_row, assignment->sample->has_missing);
        VECTOR_UNROLL
        for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
            const size_t row = first_row + vector * FLOAT_LANES;
            Floats lowers[TILE_ROWS];
            VECTOR_UNROLL
            for (size_t query = 0; query < TILE_ROWS; query++) {
                const Floats squared = tile.surrogates[query][vector];
                const Floats norms =
                    floats_load(points.norms + row) + centroids.norms[first + query];
                const Floats error = norms * per_norm + least_error;
                nearest[vector] = floats_min(squared + error, nearest[vector]);
                lowers[query] = floats_sqrt(floats_max(squared - error, (Floats){0})) +
                                assignment->elkan.drifts[first + query];
            }
            floats_store_transposed(lowers_of(assignment, row) + first,
                                    elkan_padded(centroids.rows), lowers);
        }
    }
    for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
        floats_store(uppers + vector * FLOAT_LANES, floats_sqrt(nearest[vector]));
    }
}

/* From the exact row, since the packed one shares each of its cache lines with fifteen others. */
VECTOR_INLINE void pack_row(const Assignment *assignment, size_t row) {
    const double *values = matrix_row(&assignment->sample->matrix, row);
    const double *centre = assignment->points->centre;
    const double scale = assignment->points->scale;
    const size_t columns = assignment->points->columns;
    float *packed = assignment->spare;
#pragma omp simd
    for (size_t column = 0; column < columns; column++) {
        packed[column] = (float)((values[column] - centre[column]) * scale);
    }
}

VECTOR_INLINE float screen_pair(const float *row, const float *centroid, size_t length) {
    Floats sums[RUNNING_SUMS] = {0};
    size_t column = 0;
    for (; column + RUNNING_SUMS * FLOAT_LANES <= length; column += RUNNING_SUMS * FLOAT_LANES) {
        VECTOR_UNROLL
        for (size_t part = 0; part < RUNNING_SUMS; part++) {
            const size_t place = column + part * FLOAT_LANES;
            sums[part] = add_present_square(sums[part], floats_load(row + place),
                                            floats_load(centroid + place));
        }
    }
    for (; column < length; column += FLOAT_LANES) {
        sums[0] =
            add_present_square(sums[0], floats_load(row + column), floats_load(centroid + column));
    }
    const Floats parts[VECTOR_PARTS] = {(sums[0] + sums[1]) + (sums[2] + sums[3])};
    return floats_total(parts);
}

/* Tightens the bounds of the row that pack_row has left. */
VECTOR_INLINE void measure_rival(const Assignment *assignment, Search *search, size_t cluster) {
    const Points *points = assignment->points;
    const size_t length = elkan_padded(points->columns);
    const float squared =
        screen_pair(assignment->spare, assignment->elkan.centroids + cluster * length, length);
    const float error =
        points_error(points, points->norms[search->row], assignment->centroids->norms[cluster]);
    const float upper = sqrtf(squared + error);
    search->upper = upper < search->upper ? upper : search->upper;
    search->lowers[cluster] =
        sqrtf(squared > error ? squared - error : 0) + assignment->elkan.drifts[cluster];
}

VECTOR_INLINE void drop_beaten_rivals(const Assignment *assignment, Search *search) {
    size_t kept = 0;
    for (size_t index = 0; index < search->count; index++) {
        const uint32_t cluster = search->rivals[index];
        search->rivals[kept] = cluster;
        kept += search->lowers[cluster] <=
                (assignment->elkan.drifts[cluster] + search->upper) * (1 + slack);
    }
    search->count = kept;
}

/* The row's own centroid comes first, since its distance rules out the most. */
static void narrow_rivals(const Assignment *assignment, Search *search) {
    const int32_t own = assignment->labels[search->row];
    pack_row(assignment, search->row);
    if (own >= 0) {
        measure_rival(assignment, search, (size_t)own);
    }
    list_rivals(assignment, search);
    for (size_t index = 0; index < search->count; index++) {
        if ((int32_t)search->rivals[index] != own) {
            measure_rival(assignment, search, search->rivals[index]);
        }
    }
    drop_beaten_rivals(assignment, search);
}

static bool assign_row(const Assignment *assignment, size_t row, float upper, size_t rivals) {
    Search search = {row, lowers_of(assignment, row), upper, assignment->rivals, 0};
    if (rivals > 1) {
        narrow_rivals(assignment, &search);
    } else {
        list_rivals(assignment, &search);
    }

    Contest contest = {(int32_t)search.rivals[0], (double)INFINITY};
    for (size_t index = 0; search.count > 1 && index < search.count; index++) {
        contend(&contest, assignment, row, search.rivals[index]);
    }
    assignment->elkan.uppers[row] = search.upper - assignment->elkan.drifts[contest.label];
    return move_row(assignment, row, contest.label);
}

VECTOR_INLINE void fetch_row(const Matrix *matrix, size_t row) {
    const double *values = matrix_row(matrix, row);
    for (size_t column = 0; column < matrix->columns; column += DOUBLE_SPAN) {
        __builtin_prefetch(values + column);
    }
}

static size_t assign_tile(const Assignment *assignment, size_t first, size_t count) {
    float uppers[TILE_WIDTH];
    size_t rivals[TILE_WIDTH];
    const bool has_bounds = assignment->labels[first] >= 0;
    size_t total = 0;
    uint64_t due = 0;
    for (size_t index = 0; has_bounds && index < count; index++) {
        uppers[index] = upper_of(assignment, first + index);
        rivals[index] = count_rivals(assignment, first + index, uppers[index]);
        total += rivals[index];
        due |= (uint64_t)(rivals[index] > 1) << index;
    }

    if (!has_bounds || total * LONE_COST > TILE_WIDTH * assignment->centroids->rows) {
        measure_tile(assignment, first, uppers);
        for (size_t index = 0; index < count; index++) {
            rivals[index] = count_rivals(assignment, first + index, uppers[index]);
            due |= (uint64_t)1 << index;
        }
    }

    size_t changed = 0;
    while (due != 0) {
        const size_t index = (size_t)__builtin_ctzll(due);
        due &= due - 1;
        if (due != 0) {
            fetch_row(&assignment->sample->matrix, first + (size_t)__builtin_ctzll(due));
        }
        changed += assign_row(assignment, first + index, uppers[index], rivals[index]);
    }
    return changed;
}

static size_t assign_rows(const Assignment *assignment, size_t begin, size_t end) {
    size_t changed = 0;
    for (size_t first = begin; first < end; first += TILE_WIDTH) {
        changed += assign_tile(assignment, first, size_min(TILE_WIDTH, end - first));
    }
    return changed;
}

const AssignmentKernels KERNEL_NAME(elkan_kernels) = {assign_rows};
