#include "skeleton.h"

#include "../centres.h"
#include "base/elementary.h"
#include "base/macros.h"
#include "num/quantile.h"

#include <string.h>

enum {
    MOST_SEEDS = 160, /* shared among the clusters, which each get a few more by rounding */
    FEWEST_ROWS_PER_SEED = 3,
    REFINEMENTS = 2,
    RADIUS_SAMPLE = 60000,
    SMALLEST_BALL = 5,
};

static const double seeds_per_root = 2;
static const double largest_ball_share = 0.25;

/* Each cluster's mean comes first, and stays: in many dimensions the rows all lie on a shell, and
 * only their mean is at the peak. The other landmarks start on rows, at even steps. */
static Status seed_landmarks(const GapHalves *halves, Arena *arena, Matrix *landmarks,
                             Error *error) {
    const Matrix *training = &halves->training;
    SCRATCH(scratch);
    size_t *seeds = ARENA_ARRAY(scratch, size_t, halves->clusters + 1);
    size_t *seen = ARENA_ARRAY(scratch, size_t, halves->clusters + 1);
    Centres centres;
    TRY(centres_find(training, halves->labels, halves->clusters, scratch, &centres, error));

    double roots = 0;
    for (size_t label = 0; label <= halves->clusters; label++) {
        roots += sqrt((double)centres.sizes[label]);
    }
    size_t total = halves->clusters;
    for (size_t label = 0; label <= halves->clusters; label++) {
        const size_t size = centres.sizes[label];
        const double wanted = fmin(seeds_per_root, MOST_SEEDS / roots) * sqrt((double)size);
        seeds[label] = size_min((size_t)ceil(wanted), size_blocks(size, FEWEST_ROWS_PER_SEED));
        total += seeds[label];
    }
    *landmarks = matrix_create(arena, total, training->columns);
    TRY(arena_check(arena, error));

    const size_t row_bytes = training->columns * sizeof(double);
    for (size_t label = 1; label <= halves->clusters; label++) {
        const bool exists = centres.sizes[label] > 0;
        memcpy(matrix_row(landmarks, label - 1),
               exists ? matrix_row(&centres.means, label) : training->values, row_bytes);
    }
    for (size_t row = 0, next = halves->clusters; row < training->rows; row++) {
        const size_t label = (size_t)halves->labels[row];
        const size_t size = centres.sizes[label];
        if ((seen[label]++ * seeds[label] + size / 2) % size < seeds[label]) {
            memcpy(matrix_row(landmarks, next++), matrix_row(training, row), row_bytes);
        }
    }
    return STATUS_OK;
}

static const float *distances_from(const Sighting *rows, size_t landmark) {
    return rows->distances + landmark * rows->points.padded_rows;
}

/* Measures the rows from every landmark, and numbers each row's nearest from 1. */
static Status sight(const Skeleton *skeleton, const Sighting *rows, int32_t *nearest, Task *task) {
    SCRATCH(scratch);
    float *least = ARENA_ARRAY(scratch, float, rows->points.rows);
    Points landmarks;
    TRY(points_pack_like(&skeleton->training.points, &skeleton->landmarks, scratch, &landmarks,
                         task));
    TRY(arena_check(scratch, &task->error));

    for (size_t landmark = 0; landmark < landmarks.rows; landmark++) {
        if (landmark % SKELETON_BATCH == 0) {
            TRY(task_check(task));
            skeleton->kernels->distances(&landmarks, landmark, &rows->points, rows->distances);
        }
        const float *distances = distances_from(rows, landmark);
#pragma omp simd
        for (size_t row = 0; row < rows->points.rows; row++) {
            const bool nearer = (landmark == 0) | (distances[row] < least[row]);
            nearest[row] = nearer ? (int32_t)landmark + 1 : nearest[row];
            least[row] = nearer ? distances[row] : least[row];
        }
    }
    return STATUS_OK;
}

/* A step of Lloyd's algorithm, which draws landmarks to the middle of a band of rows. */
static Status move_landmarks(const GapHalves *halves, const Matrix *landmarks,
                             const int32_t *nearest, Error *error) {
    SCRATCH(scratch);
    Centres cells;
    TRY(centres_find(&halves->training, nearest, landmarks->rows, scratch, &cells, error));

    for (size_t landmark = halves->clusters; landmark < landmarks->rows; landmark++) {
        if (cells.sizes[landmark + 1] > 0) {
            memcpy(matrix_row(landmarks, landmark), matrix_row(&cells.means, landmark + 1),
                   landmarks->columns * sizeof(double));
        }
    }
    return STATUS_OK;
}

static Status find_owners(const GapHalves *halves, const Skeleton *skeleton, const int32_t *nearest,
                          Error *error) {
    SCRATCH(scratch);
    CrossTable table;
    TRY(cross_table_build(nearest, halves->labels, halves->training.rows, skeleton->landmarks.rows,
                          halves->clusters, scratch, &table, error));

    for (size_t landmark = 0; landmark < skeleton->landmarks.rows; landmark++) {
        uint32_t most = 0;
        for (size_t cell = table.starts[landmark + 1]; cell < table.starts[landmark + 2]; cell++) {
            if (table.cells[cell].second != 0 && table.cells[cell].count > most) {
                most = table.cells[cell].count;
                skeleton->owners[landmark] = (int32_t)table.cells[cell].second;
            }
        }
    }
    return STATUS_OK;
}

static Status place_landmarks(const GapHalves *halves, const Skeleton *skeleton, Task *task) {
    SCRATCH(scratch);
    int32_t *nearest = ARENA_ARRAY(scratch, int32_t, halves->training.rows);
    TRY(arena_check(scratch, &task->error));

    TRY(sight(skeleton, &skeleton->training, nearest, task));
    for (size_t round = 0; round < REFINEMENTS; round++) {
        TRY(move_landmarks(halves, &skeleton->landmarks, nearest, &task->error));
        TRY(sight(skeleton, &skeleton->training, nearest, task));
    }
    TRY(find_owners(halves, skeleton, nearest, &task->error));

    TRY(sight(skeleton, &skeleton->held_out, halves->sides, task));
    for (size_t row = 0; row < halves->held_out.rows; row++) {
        halves->sides[row] = skeleton->owners[halves->sides[row] - 1];
    }
    return STATUS_OK;
}

/* The balls around landmarks hold on average from a handful of rows to a quarter of them. */
static Status choose_radii(Skeleton *skeleton, Error *error) {
    const size_t rows = skeleton->training.points.rows;
    const size_t stride = size_blocks(rows * skeleton->landmarks.rows, RADIUS_SAMPLE);
    SCRATCH(scratch);
    double *sample = ARENA_ARRAY(scratch, double, RADIUS_SAMPLE + skeleton->landmarks.rows);
    TRY(arena_check(scratch, error));

    size_t count = 0;
    for (size_t landmark = 0; landmark < skeleton->landmarks.rows; landmark++) {
        for (size_t row = landmark % stride; row < rows; row += stride) {
            sample[count++] = (double)distances_from(&skeleton->training, landmark)[row];
        }
    }

    const double smallest_share = fmin(SMALLEST_BALL / (double)rows, largest_ball_share);
    for (size_t radius = 0; radius < SKELETON_RADII; radius++) {
        const double share = smallest_share * real_pow(largest_ball_share / smallest_share,
                                                       (double)radius / (SKELETON_RADII - 1));
        skeleton->radii[radius] = (float)quantile_select(sample, count, share);
    }
    return STATUS_OK;
}

float skeleton_distance(const Skeleton *skeleton, size_t first, size_t second) {
    const Matrix *landmarks = &skeleton->landmarks;
    const double cost = metric_squared_distance(matrix_row(landmarks, first),
                                                matrix_row(landmarks, second), landmarks->columns);
    return (float)(cost * skeleton->training.points.surrogate_scale);
}

static void count_all_radii(const Skeleton *skeleton, const Sighting *rows, Spot spot,
                            uint32_t *counts) {
    const SkeletonProbe probe = {
        .first = distances_from(rows, spot.from),
        .second = distances_from(rows, spot.to),
        .share = (float)spot.step / (SKELETON_LINK_PROBES + 1),
        .length = skeleton_distance(skeleton, spot.from, spot.to),
    };
    skeleton->kernels->count(&probe, rows->points.padded_rows, skeleton->radii, counts);
}

uint32_t skeleton_count(const Skeleton *skeleton, const Sighting *rows, Spot spot, size_t radius) {
    uint32_t counts[SKELETON_RADII];
    count_all_radii(skeleton, rows, spot, counts);
    return counts[radius];
}

static SkeletonLink measure_link(const Skeleton *skeleton, size_t first, size_t second) {
    SkeletonLink link = {.ends = {first, second}};
    memset(link.thinnest, UINT8_MAX, sizeof link.thinnest);

    for (size_t step = 1; step <= SKELETON_LINK_PROBES; step++) {
        uint32_t counts[SKELETON_RADII];
        count_all_radii(skeleton, &skeleton->training, (Spot){first, second, step}, counts);
        for (size_t radius = 0; radius < SKELETON_RADII; radius++) {
            link.thinnest[radius] = (uint32_t)size_min(link.thinnest[radius], counts[radius]);
        }
    }
    return link;
}

static Status link_landmarks(Skeleton *skeleton, Arena *arena, Task *task) {
    const size_t count = skeleton->landmarks.rows;
    SCRATCH(scratch);
    const Matrix costs = centres_squared_distances(scratch, &skeleton->landmarks);
    TRY(arena_check(scratch, &task->error));

    for (size_t first = 0; first < count; first++) {
        TRY(task_check(task));
        count_all_radii(skeleton, &skeleton->training, (Spot){first, first, 0},
                        skeleton->counts[first]);
        for (size_t second = 0; second < first; second++) {
            if (centres_are_neighbours(&costs, first, second)) {
                ARENA_APPEND(arena, skeleton->links, skeleton->link_count,
                             measure_link(skeleton, first, second));
            }
        }
    }
    return arena_check(arena, &task->error);
}

Status skeleton_build(const GapHalves *halves, Arena *arena, Skeleton *skeleton, Task *task) {
    *skeleton = (Skeleton){.kernels = KERNEL_CHOOSE(skeleton_kernels)};
    Sighting *training = &skeleton->training;
    Sighting *held_out = &skeleton->held_out;
    TRY(seed_landmarks(halves, arena, &skeleton->landmarks, &task->error));
    TRY(points_pack(&halves->training, METRIC_EUCLIDEAN, arena, &training->points, task));
    TRY(points_pack_like(&training->points, &halves->held_out, arena, &held_out->points, task));

    const size_t count = skeleton->landmarks.rows;
    const size_t lines = size_blocks(count, SKELETON_BATCH) * SKELETON_BATCH;
    training->distances = ARENA_ARRAY(arena, float, lines * training->points.padded_rows);
    held_out->distances = ARENA_ARRAY(arena, float, lines * held_out->points.padded_rows);
    skeleton->owners = ARENA_ARRAY(arena, int32_t, count);
    skeleton->counts = arena_allocate(arena, count, sizeof *skeleton->counts);
    TRY(arena_check(arena, &task->error));

    TRY(place_landmarks(halves, skeleton, task));
    TRY(choose_radii(skeleton, &task->error));
    return link_landmarks(skeleton, arena, task);
}
