/* The knee of the k-distances says which rows are dense. But somewhere along a ring or a band the
 * rows lie further apart than that by chance alone, so at the knee such a cluster falls to pieces.
 * The merges of the density tree above the knee tell those cracks from real gaps.
 *
 * Cracks are closed from the narrowest on. One parts two pieces of at least 1% of the rows, and
 * is at most twice the sparser piece's mean k-distance and 1.3 times the last crack. At the
 * first real gap, eps grows by up to a fifth more, but stays clear of it. */
#include "radius.h"

#include "../hierarchy/links.h"
#include "base/elementary.h"
#include "base/macros.h"
#include "base/sort.h"
#include "learn/cluster/dbscan.h"

enum {
    CURVE_ROWS = 20000,
    FEWEST_IN_PIECE = 10,
    MOST_PIECES = 100,
};

/* A crack is at most this many times the mean k-distance of the sparser piece, and at most
 * `widest_step` times the last crack, or the knee. */
static const double widest_crack = 2;
static const double widest_step = 1.3;

/* Room on both sides of the radius, so that a resample is cut in the same places. */
static const double margin = 1.2;

typedef struct Piece {
    size_t rows;
    double total; /* of its rows' k-distances */
} Piece;

/* The points of an even sample of the rows. */
static uint32_t *sample_points(Arena *arena, const UniquePoints *unique, size_t count) {
    uint32_t *chosen = ARENA_ARRAY(arena, uint32_t, count);
    for (size_t index = 0, point = 0; chosen != NULL && index < count; index++) {
        while (unique->totals[point + 1] <= index * unique->rows / count) {
            point++;
        }
        chosen[index] = (uint32_t)point;
    }
    return chosen;
}

/* A row reaches itself at once, so for min_samples=1 the curve is that of the nearest other. */
static size_t curve_samples(const UniquePoints *unique, size_t min_samples) {
    return size_min(size_max(min_samples, 2), unique->rows);
}

Status dbscan_k_distances(const Matrix *matrix, const DbscanOptions *options, Arena *arena,
                          KDistances *curve, Task *task) {
    SCRATCH(scratch);
    UniquePoints unique;
    TRY(unique_points_for_density(matrix, options->metric, options->min_samples, options->exact,
                                  "DBSCAN", scratch, &unique, task));
    const size_t count = size_min(unique.rows, CURVE_ROWS);
    const uint32_t *chosen = sample_points(scratch, &unique, count);
    double *distances = ARENA_ARRAY(arena, double, count);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    TRY(unique_points_core_surrogates(&unique, curve_samples(&unique, options->min_samples), chosen,
                                      count, distances, task));
    for (size_t index = 0; index < count; index++) {
        distances[index] = metric_from_surrogate(options->metric, distances[index]);
    }
    *curve = (KDistances){count, distances};
    return sort_numbers(distances, count, &task->error);
}

/* The point from `first` to `last` that lies furthest below the line between those two. */
static size_t furthest_below(const double *distances, size_t first, size_t last) {
    const double slope = (distances[last] - distances[first]) / (double)size_max(last - first, 1);
    size_t knee = last;
    for (size_t index = last; index-- > first;) {
        if (distances[knee] - distances[index] > slope * (double)(knee - index)) {
            knee = index;
        }
    }
    return knee;
}

/* To three digits. Dividing by an exact power of ten gives the very number that they spell. */
static double round_up(double distance) {
    const double places = 2 - floor(real_log10(distance));
    const double digits = ceil(distance * real_pow(10, places) * (1 - DBSCAN_TOLERANCE / 2));
    return places > 0 ? digits / real_pow(10, places) : digits * real_pow(10, -places);
}

double dbscan_knee(const KDistances *curve) {
    const double *distances = curve->distances;
    const size_t last = curve->count - 1;
    size_t knee = furthest_below(distances, 0, last);

    /* An early knee is only the end of one especially dense cluster. */
    if (knee < last / 2) {
        knee = furthest_below(distances, last / 2, last);
    }
    while (knee < last && distances[knee] == 0) {
        knee++;
    }
    return distances[knee] > 0 ? round_up(distances[knee]) : 0;
}

static Status find_knee(const UniquePoints *unique, const double *cores, double *knee,
                        Error *error) {
    SCRATCH(scratch);
    const size_t count = size_min(unique->rows, CURVE_ROWS);
    const uint32_t *chosen = sample_points(scratch, unique, count);
    double *distances = ARENA_ARRAY(scratch, double, count);
    TRY(arena_check(scratch, error));

    for (size_t index = 0; index < count; index++) {
        distances[index] = cores[chosen[index]];
    }
    TRY(sort_numbers(distances, count, error));
    *knee = dbscan_knee(&(KDistances){count, distances});
    return STATUS_OK;
}

/* `pieces` goes by node, and is filled for the rows. */
static double close_cracks(const Dendrogram *tree, Piece *pieces, double knee) {
    const size_t fewest = size_max(FEWEST_IN_PIECE, tree->leaves / MOST_PIECES);
    double radius = knee;

    for (size_t index = 0; index + 1 < tree->leaves; index++) {
        const Merge *merge = &tree->merges[index];
        const Piece left = pieces[merge->left];
        const Piece right = pieces[merge->right];
        pieces[tree->leaves + index] = (Piece){left.rows + right.rows, left.total + right.total};
        if (merge->height <= knee || size_min(left.rows, right.rows) < fewest) {
            continue;
        }

        const double spacing =
            fmax(left.total / (double)left.rows, right.total / (double)right.rows);
        if (merge->height > widest_crack * spacing || merge->height > widest_step * radius) {
            const double wider =
                round_up(fmax(radius, fmin(radius * margin, merge->height / margin)));
            return wider < merge->height ? wider : knee;
        }
        radius = merge->height;
    }
    return round_up(radius);
}

Status radius_choose(UniquePoints *unique, size_t min_samples, double *knee, double *eps,
                     Task *task) {
    SCRATCH(scratch);
    Link *links = ARENA_ARRAY(scratch, Link, unique->count);
    double *cores = ARENA_ARRAY(scratch, double, unique->count);
    Piece *pieces = ARENA_ARRAY(scratch, Piece, 2 * unique->rows);
    TRY(arena_check(scratch, &task->error));
    TRY(links_spanning(unique, curve_samples(unique, min_samples), cores, links, task));

    TRY(find_knee(unique, cores, knee, &task->error));
    if (*knee == 0) {
        return FAIL(&task->error,
                    "Every row has %zu rows at distance 0, counting itself, so the "
                    "k-distances have no knee. Raise min_samples, or give eps=.",
                    size_max(min_samples, 2));
    }

    for (size_t point = 0; point < unique->count; point++) {
        for (size_t copy = 0; copy < unique_points_copies(unique, point); copy++) {
            pieces[unique_points_rows(unique, point)[copy]] = (Piece){1, cores[point]};
        }
    }
    Dendrogram tree;
    TRY(links_to_dendrogram(unique, links, cores, scratch, &tree, task));
    *eps = close_cracks(&tree, pieces, *knee);
    return STATUS_OK;
}
