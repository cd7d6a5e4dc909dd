/* The pieces of an approximate graph are joined by the closest pairs among the rows that face
 * each other. */
#include "bridges.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "num/algebra.h"
#include "num/shortlist.h"

#include <string.h>

enum {
    NEAREST_PIECES = 8,
    FACING_POINTS = 128,
    RUN = 256,
};

typedef struct Pieces {
    const Points *points;
    const double *cores;
    uint32_t *starts;
    uint32_t *members;
    Matrix centroids;
    Link *bridges; /* each joins two pieces until it has been built, and then two points */
} Pieces;

/* The points of a piece that lie nearest to some place. */
typedef struct Face {
    uint32_t points[FACING_POINTS];
    size_t count;
} Face;

static size_t piece_size(const Pieces *pieces, size_t piece) {
    return pieces->starts[piece + 1] - pieces->starts[piece];
}

static void find_mean(const Matrix *rows, const uint32_t *members, size_t count, double *mean) {
    memset(mean, 0, rows->columns * sizeof *mean);
    for (size_t index = 0; index < count; index++) {
        algebra_add_multiple(mean, 1 / (double)count, matrix_row(rows, members[index]),
                             rows->columns);
    }
}

static Status find_centroid(void *context, size_t piece, UNUSED Task *task) {
    const Pieces *pieces = context;
    find_mean(&pieces->points->exact, pieces->members + pieces->starts[piece],
              piece_size(pieces, piece), matrix_row(&pieces->centroids, piece));
    return STATUS_OK;
}

/* Leaves in `place` the mean of the face. */
static Status find_face(const Pieces *pieces, size_t piece, double *place, Face *face, Task *task) {
    double nearest[FACING_POINTS];
    Shortlist list = {face->points, nearest, 0, FACING_POINTS};
    for (size_t first = pieces->starts[piece]; first < pieces->starts[piece + 1]; first += RUN) {
        double surrogates[RUN];
        const size_t count = size_min(RUN, pieces->starts[piece + 1] - first);
        TRY(task_check(task));
        neighbours_measure(pieces->points->metric, place, &pieces->points->exact,
                           pieces->members + first, count, surrogates);
        for (size_t index = 0; index < count; index++) {
            shortlist_offer(&list, pieces->members[first + index], surrogates[index]);
        }
    }
    face->count = list.count;
    find_mean(&pieces->points->exact, face->points, face->count, place);
    return STATUS_OK;
}

static Link find_lightest(const Pieces *pieces, const Face *from, const Face *to) {
    const Points *points = pieces->points;
    Link best = {0};
    double least = (double)INFINITY;
    for (size_t index = 0; index < from->count; index++) {
        double surrogates[FACING_POINTS];
        neighbours_measure(points->metric, matrix_row(&points->exact, from->points[index]),
                           &points->exact, to->points, to->count, surrogates);
        for (size_t other = 0; other < to->count; other++) {
            const Link edge = {from->points[index], to->points[other], surrogates[other]};
            if (link_reachability(&edge, pieces->cores) < least) {
                least = link_reachability(&edge, pieces->cores);
                best = edge;
            }
        }
    }
    return best;
}

/* A small piece's centroid says better where it is than a large one's, so it aims first. */
static Status build_bridge(void *context, size_t index, Task *task) {
    SCRATCH(scratch);
    const Pieces *pieces = context;
    Link *bridge = &pieces->bridges[index];
    const bool swapped = piece_size(pieces, bridge->first) > piece_size(pieces, bridge->second);
    const size_t small = swapped ? bridge->second : bridge->first;
    const size_t large = swapped ? bridge->first : bridge->second;
    double *place = ARENA_COPY(scratch, double, matrix_row(&pieces->centroids, small),
                               pieces->centroids.columns);
    TRY(arena_check(scratch, &task->error));

    Face faces[2];
    TRY(find_face(pieces, large, place, &faces[0], task));
    TRY(find_face(pieces, small, place, &faces[1], task));
    *bridge = find_lightest(pieces, &faces[0], &faces[1]);
    return STATUS_OK;
}

static bool lists(const Neighbours *nearest, size_t piece, size_t other) {
    for (size_t rank = 0; rank < nearest->k; rank++) {
        if (nearest->indices[piece * nearest->k + rank] == other) {
            return true;
        }
    }
    return false;
}

/* The centroids' own spanning tree, and their nearest. */
static Status choose_pairs(Pieces *pieces, size_t *count, Arena *arena, Task *task) {
    SCRATCH(scratch);
    const Matrix *centroids = &pieces->centroids;
    UniquePoints unique;
    Neighbours nearest;
    TRY(neighbours_find(centroids,
                        &(NeighbourOptions){.k = size_min(NEAREST_PIECES, centroids->rows - 1)},
                        scratch, &nearest, task));
    TRY(unique_points_build(centroids, METRIC_EUCLIDEAN, "The spanning tree", scratch, &unique,
                            task));
    Link *links = ARENA_ARRAY(scratch, Link, centroids->rows);
    double *cores = ARENA_ARRAY(scratch, double, centroids->rows);
    pieces->bridges = ARENA_ARRAY(arena, Link, centroids->rows * (nearest.k + 1));
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    TRY(links_spanning_tree(&unique, 1, cores, links, task));

    *count = 0;
    for (uint32_t piece = 0; piece < centroids->rows; piece++) {
        for (size_t place = piece * nearest.k; place < (piece + 1) * nearest.k; place++) {
            if (piece < nearest.indices[place] || !lists(&nearest, nearest.indices[place], piece)) {
                pieces->bridges[(*count)++] = (Link){piece, nearest.indices[place]};
            }
        }
    }
    for (const Link *link = links; link < links + unique.count - 1; link++) {
        const uint32_t first = *unique_points_rows(&unique, link->first);
        const uint32_t second = *unique_points_rows(&unique, link->second);
        if (!lists(&nearest, first, second) && !lists(&nearest, second, first)) {
            pieces->bridges[(*count)++] = (Link){first, second};
        }
    }
    return STATUS_OK;
}

Status bridges_build(const Points *points, const double *cores, const uint32_t *of_point,
                     size_t count, Arena *arena, Link **bridges, size_t *bridge_count, Task *task) {
    SCRATCH(scratch);
    Pieces pieces = {.points = points,
                     .cores = cores,
                     .starts = ARENA_ARRAY(scratch, uint32_t, count + 2),
                     .members = ARENA_ARRAY(scratch, uint32_t, points->rows),
                     .centroids = matrix_create(scratch, count, points->columns)};
    TRY(arena_check(scratch, &task->error));
    sort_into_buckets(of_point, NULL, points->rows, count, pieces.starts, pieces.members);
    TRY(parallel_each(task, count, find_centroid, &pieces));
    TRY(choose_pairs(&pieces, bridge_count, arena, task));
    *bridges = pieces.bridges;
    return parallel_each_staged(task, "bridging groups", *bridge_count, build_bridge, &pieces);
}
