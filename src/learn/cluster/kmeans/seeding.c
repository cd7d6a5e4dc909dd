#include "seeding.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "seeding_kernel.h"

#include <float.h>
#include <string.h>

enum {
    MOST_TRIALS = 4 * KMEANS_TRIALS,
    MOST_SHARE_BLOCKS = 256, /* that a thread takes at a time, and likewise for values */
    MOST_SHARE_VALUES = 1 << 19,
    /* Single precision serves while the potential is this many times its worst rounding error. */
    SAFETY_FACTOR = 4,
    FEWEST_DRAWN = 8192,
    DRAWN_PER_CLUSTER = 32,
    STRAGGLING = 6,     /* times the mean squared distance from the nearest centroid */
    LEAST_THINNING = 6, /* rows for each one drawn; with fewer, a subsample would save too little */
};

_Static_assert(DRAWN_PER_CLUSTER % POINTS_PADDING == 0, "a subsample needs no padding");

typedef struct Pass {
    Survey survey;
    void (*run)(const Survey *survey, size_t begin, size_t end);
} Pass;

static size_t block_count(const Points *points) {
    return size_blocks(points->rows, KMEANS_SEED_BLOCK);
}

/* In units of the largest, and never so small that a row would vanish in single precision. */
const float *seeding_weigh(const Sample *sample, const Points *points, Arena *arena) {
    float *weights =
        sample->weights != NULL ? ARENA_ARRAY(arena, float, points->padded_rows) : NULL;
    double largest = 0;
    for (size_t row = 0; weights != NULL && row < points->rows; row++) {
        largest = fmax(largest, sample->weights[row]);
    }
    for (size_t row = 0; weights != NULL && row < points->rows; row++) {
        weights[row] = fmaxf((float)(sample->weights[row] / largest), FLT_EPSILON);
    }
    return weights;
}

static Subsample create_subsample(const Points *points, bool has_weights, size_t clusters,
                                  Arena *arena) {
    const size_t count = size_max(FEWEST_DRAWN, DRAWN_PER_CLUSTER * clusters);
    if (points->rows < LEAST_THINNING * count) {
        return (Subsample){0};
    }
    Subsample subsample = {
        .points = *points,
        .row_weights = has_weights ? ARENA_ARRAY(arena, float, count) : NULL,
        .rows = ARENA_ARRAY(arena, size_t, count),
    };
    subsample.points.rows = count;
    subsample.points.padded_rows = count;
    subsample.points.exact = (Matrix){0};
    subsample.points.values = arena_allocate(arena, count, points->columns * sizeof(float));
    subsample.points.norms = ARENA_ARRAY(arena, float, count);
    return subsample;
}

Seeding seeding_create(const Points *points, const float *row_weights, size_t clusters,
                       Arena *arena) {
    /* scikit-learn's 2 + ln k, rounded up to what a pass weighs anyway. */
    const size_t passes = size_blocks(2 + (size_t)real_log((double)clusters), KMEANS_TRIALS);
    return (Seeding){
        .points = points,
        .row_weights = row_weights,
        .subsample = create_subsample(points, row_weights != NULL, clusters, arena),
        .clusters = clusters,
        .trials = size_min(passes * KMEANS_TRIALS, MOST_TRIALS),
        .closest = ARENA_ARRAY(arena, float, points->padded_rows),
        .potentials = ARENA_ARRAY(arena, float, KMEANS_TRIALS *block_count(points)),
        .weights = ARENA_ARRAY(arena, float, block_count(points)),
        .chosen = ARENA_ARRAY(arena, size_t, clusters),
    };
}

/* The lesser of `closest` and a squared distance that is zero only between equal rows. */
static float exact_closest(const Points *points, size_t row, size_t centroid, float closest) {
    const double squared = points_exact_surrogate(points, row, centroid);
    const float packed = (float)(squared * points->surrogate_scale) + (squared > 0 ? FLT_MIN : 0);
    return packed < closest ? packed : closest;
}

static float weight_of(const Survey *survey, size_t row) {
    return survey->row_weights != NULL ? survey->row_weights[row] : 1;
}

/* The kernel's survey, for rows that single precision cannot tell apart. */
static void survey_exactly(const Survey *survey, size_t begin, size_t end) {
    const Points *points = survey->points;
    for (size_t row = begin; row < end; row++) {
        float *sums = survey->potentials + row / KMEANS_SEED_BLOCK * KMEANS_TRIALS;
        if (row % KMEANS_SEED_BLOCK == 0) {
            memset(sums, 0, KMEANS_TRIALS * sizeof *sums);
        }

        const float closest = exact_closest(points, row, survey->newest, survey->closest[row]);
        survey->closest[row] = closest;
        for (size_t trial = 0; trial < KMEANS_TRIALS; trial++) {
            sums[trial] += weight_of(survey, row) *
                           exact_closest(points, row, survey->candidates[trial], closest);
        }
    }
}

static Status survey_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Pass *pass = context;
    pass->run(&pass->survey, begin, end);
    return STATUS_OK;
}

/* The item at which the running sum of weights passes `share` of their total. */
static size_t pick_weighted(const float *weights, size_t count, double total, double share) {
    double remaining = share * total;
    size_t picked = 0;
    for (size_t index = 0; index < count && remaining >= 0; index++) {
        picked = weights[index] > 0 ? index : picked;
        remaining -= (double)weights[index];
    }
    return picked;
}

static double sum_of(const float *values, size_t count) {
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += (double)values[index];
    }
    return sum;
}

/* Draws a block and then a row, so that only one block needs the newest centroid worked in. */
static size_t draw_row(const Seeding *seeding, const Pass *pass, Random *random) {
    const Points *points = seeding->points;
    const size_t block = pick_weighted(seeding->weights, block_count(points), seeding->potential,
                                       random_uniform(random));
    const size_t begin = block * KMEANS_SEED_BLOCK;
    const size_t count = size_min(KMEANS_SEED_BLOCK, points->rows - begin);

    pass->run(&pass->survey, begin, begin + count);
    float chances[KMEANS_SEED_BLOCK];
    for (size_t index = 0; index < count; index++) {
        chances[index] = weight_of(&pass->survey, begin + index) * seeding->closest[begin + index];
    }
    return begin + pick_weighted(chances, count, sum_of(chances, count), random_uniform(random));
}

/* Places a centroid on the candidate that leaves the least potential. */
static Status place_best(Seeding *seeding, Pass *pass, const size_t *candidates, size_t count,
                         Task *task) {
    const size_t blocks = block_count(seeding->points);
    const size_t share =
        size_min(size_blocks(MOST_SHARE_VALUES, KMEANS_SEED_BLOCK * seeding->points->columns),
                 MOST_SHARE_BLOCKS);
    seeding->potential = (double)INFINITY;

    for (size_t first = 0; first < count; first += KMEANS_TRIALS) {
        pass->survey.candidates = candidates + first;
        TRY(parallel_blocks(task, seeding->points->rows, share * KMEANS_SEED_BLOCK, survey_range,
                            pass));

        double sums[KMEANS_TRIALS] = {0};
        for (size_t block = 0; block < blocks; block++) {
            for (size_t trial = 0; trial < KMEANS_TRIALS; trial++) {
                sums[trial] += (double)seeding->potentials[block * KMEANS_TRIALS + trial];
            }
        }
        size_t best = 0;
        for (size_t trial = 1; trial < KMEANS_TRIALS; trial++) {
            best = sums[trial] < sums[best] ? trial : best;
        }

        if (sums[best] < seeding->potential) {
            seeding->potential = sums[best];
            seeding->chosen[seeding->placed] = candidates[first + best];
            for (size_t block = 0; block < blocks; block++) {
                seeding->weights[block] = seeding->potentials[block * KMEANS_TRIALS + best];
            }
        }
    }
    pass->survey.newest = seeding->chosen[seeding->placed++];
    return STATUS_OK;
}

/* Stops early if the potential falls to `floor_share` of what the first centroid left. */
static Status place_all(Seeding *seeding, void (*run)(const Survey *, size_t, size_t),
                        double floor_share, Random *random, Task *task) {
    const Points *points = seeding->points;
    for (size_t row = 0; row < points->rows; row++) {
        seeding->closest[row] = FLT_MAX;
    }

    size_t candidates[MOST_TRIALS];
    const size_t first = random_below(random, points->rows);
    for (size_t trial = 0; trial < MOST_TRIALS; trial++) {
        candidates[trial] = first;
    }
    Pass pass = {
        {points, seeding->closest, first, candidates, seeding->potentials, seeding->row_weights},
        run};
    seeding->placed = 0;
    TRY(place_best(seeding, &pass, candidates, KMEANS_TRIALS, task));
    seeding->last_gain = seeding->potential;

    const double floor = floor_share * seeding->potential;
    while (seeding->placed < seeding->clusters && seeding->potential > floor) {
        for (size_t trial = 0; trial < seeding->trials; trial++) {
            candidates[trial] = draw_row(seeding, &pass, random);
        }
        const double before = seeding->potential;
        TRY(place_best(seeding, &pass, candidates, seeding->trials, task));
        seeding->last_gain = before - seeding->potential;
    }
    return STATUS_OK;
}

static Status place_in_single_precision(Seeding *seeding, Random *random, Task *task) {
    const double floor_share = SAFETY_FACTOR * (double)points_error(seeding->points, 1, 1);
    return place_all(seeding, KERNEL_CHOOSE(seeding_kernels)->survey, floor_share, random, task);
}

/* One row from each of equal stretches. */
static void draw_subsample(const Seeding *seeding, Random *random) {
    const Points *points = seeding->points;
    const Subsample *subsample = &seeding->subsample;
    const size_t count = subsample->points.rows;
    for (size_t index = 0; index < count; index++) {
        subsample->rows[index] =
            (index * points->rows + random_below(random, points->rows)) / count;
    }
    for (size_t index = 0; index < count; index++) {
        const size_t row = subsample->rows[index];
        subsample->points.norms[index] = points_pack_row(points, matrix_row(&points->exact, row),
                                                         points_at(&subsample->points, index));
        if (subsample->row_weights != NULL) {
            subsample->row_weights[index] = seeding->row_weights[row];
        }
    }
}

/* A row's part of the potential if that is above `limit`, and otherwise 0. */
static double potential_above(const Seeding *seeding, size_t row, double limit) {
    float closest = FLT_MAX;
    const double weight = seeding->row_weights != NULL ? (double)seeding->row_weights[row] : 1;
    for (size_t index = 0; index < seeding->placed && weight * (double)closest > limit; index++) {
        closest = exact_closest(seeding->points, row, seeding->chosen[index], closest);
    }
    return weight * (double)closest > limit ? weight * (double)closest : 0;
}

/* A subsample misjudges or misses small clusters. Their rows are stragglers: far worse served than
 * is usual, so that a few of them outweigh what the last centroid gained. The subsample serves if
 * all the table's stragglers together are worth less than that centroid. */
static Status judge_subsample(const Seeding *seeding, const Seeding *part, bool *serves,
                              Task *task) {
    const Points *points = seeding->points;
    const double drawn = (double)part->points->rows;
    const double limit =
        fmax(STRAGGLING * part->potential / drawn, part->last_gain / DRAWN_PER_CLUSTER);

    /* By way of the centre, most rows are seen to be nearer than that to the innermost centroid. */
    double least_norm = (double)INFINITY;
    for (size_t index = 0; index < seeding->placed; index++) {
        least_norm = fmin(least_norm, (double)points->norms[seeding->chosen[index]]);
    }
    const double reach = sqrt(limit) - sqrt(least_norm);
    const float safe_norm = reach > 0 ? (float)(reach * reach) : -1;

    double allowance = part->last_gain * (double)points->rows / drawn;
    for (size_t row = 0; allowance > 0 && row < points->rows; row++) {
        if (points->norms[row] > safe_norm) {
            TRY(task_check(task));
            allowance -= potential_above(seeding, row, limit);
        }
    }
    *serves = allowance > 0;
    return STATUS_OK;
}

static Status place_in_subsample(Seeding *seeding, Random *random, bool *serves, Task *task) {
    draw_subsample(seeding, random);
    Seeding part = *seeding;
    part.points = &seeding->subsample.points;
    part.row_weights = seeding->subsample.row_weights;
    TRY(place_in_single_precision(&part, random, task));
    if (part.placed < seeding->clusters) {
        return STATUS_OK;
    }
    for (seeding->placed = 0; seeding->placed < part.placed; seeding->placed++) {
        seeding->chosen[seeding->placed] = seeding->subsample.rows[part.chosen[seeding->placed]];
    }
    return judge_subsample(seeding, &part, serves, task);
}

Status seeding_run(Seeding *seeding, Random *random, Task *task) {
    bool is_done = false;
    if (seeding->subsample.points.rows > 0) {
        TRY(place_in_subsample(seeding, random, &is_done, task));
    }
    if (!is_done) {
        TRY(place_in_single_precision(seeding, random, task));
    }
    if (seeding->placed < seeding->clusters) {
        TRY(place_all(seeding, survey_exactly, 0, random, task));
    }
    return STATUS_OK;
}

/* Floyd's sampling: a row that was drawn before gives way to the last that could have been. */
void seeding_draw_at_random(Seeding *seeding, Random *random) {
    const size_t passed = seeding->points->rows - seeding->clusters;
    for (seeding->placed = 0; seeding->placed < seeding->clusters; seeding->placed++) {
        const size_t last = passed + seeding->placed;
        size_t row = random_below(random, last + 1);
        for (size_t earlier = 0; earlier < seeding->placed; earlier++) {
            row = seeding->chosen[earlier] == row ? last : row;
        }
        seeding->chosen[seeding->placed] = row;
    }
}
