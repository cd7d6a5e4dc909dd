#include "split.h"

#include "../centres.h"
#include "base/macros.h"
#include "count.h"
#include "learn/judge/draw.h"
#include "learn/replicate.h"
#include "num/distribution.h"
#include "num/quantile.h"

#include <math.h>

enum {
    HALVES = 2 * GAP_SPLITS,
    SETTLING_STEPS = 2,
};

static const double true_match_share = 0.25;
static const double moat_level = 1e-4;

typedef struct HalfRecord {
    double recovery;
    GapCount counts[];
} HalfRecord;

typedef struct Splitting {
    const Solution *solution;
    const Discreteness *discreteness;
    uint64_t seed;
    Gaps *gaps;
    GapCount *sums; /* pair by pair, one for each split */
} Splitting;

Status gap_list_pairs(const Solution *solution, uint64_t seed, Arena *arena, Gaps *gaps,
                      Task *task) {
    const size_t clusters = solution->clusters;
    SCRATCH(scratch);
    Matrix space;
    Centres centres;
    TRY(procedure_reduce(&solution->procedure, &solution->features, seed, scratch, &space, task));
    TRY(centres_find(&space, solution->labels, clusters, scratch, &centres, &task->error));
    const Matrix centroids = {clusters, space.columns, matrix_row(&centres.means, 1)};
    const Matrix costs = centres_squared_distances(scratch, &centroids);
    TRY(arena_check(scratch, &task->error));

    /* A third cluster between two would fill their window, and hide the gaps on both its sides. */
    for (size_t first = 0; first < clusters; first++) {
        for (size_t second = first + 1; second < clusters; second++) {
            if (gaps->route == GAP_PATH || centres_are_neighbours(&costs, first, second)) {
                ARENA_APPEND(arena, gaps->pairs, gaps->pair_count,
                             (GapPair){.first = first + 1, .second = second + 1});
            }
        }
    }
    return arena_check(arena, &task->error);
}

/* With too many clusters, a half may split another group than the whole did, and the matching then
 * pairs clusters on opposite sides of a gap. Such a cluster was not found, and keeps its own rows.
 */
static void drop_false_matches(const Refit *refit, bool *found) {
    const CrossTable *table = &refit->table;

    for (size_t second = 1; second <= table->second_groups; second++) {
        const int32_t first = refit->renamed[second];
        const size_t shared = first > 0 ? cross_table_count(table, (size_t)first, second) : 0;
        if (shared > 0 &&
            (double)shared >= true_match_share * (double)table->second_sizes[second]) {
            found[first] = true;
        } else {
            refit->renamed[second] = -1;
        }
    }
}

/* Along an axis the half is clustered afresh, so that no held-out row has a say in where the axis
 * lies. A radius or a size means something else among half the rows, so methods that follow density
 * keep their labels, and their test allows for that instead. */
static Status training_labels(const Splitting *splitting, const uint32_t *rows, uint64_t seed,
                              Arena *arena, GapHalves *halves, Task *task) {
    const Solution *solution = splitting->solution;
    const size_t count = halves->training.rows;
    if (splitting->gaps->route != GAP_AXIS || solution->procedure.clusterer == NULL) {
        halves->labels = draw_labels(arena, solution->labels, rows, count);
        return arena_check(arena, &task->error);
    }

    Refit refit;
    TRY(solution_refit(solution, rows, count, seed, arena, &refit, task));
    bool *found = ARENA_ARRAY(arena, bool, solution->clusters + 1);
    TRY(arena_check(arena, &task->error));
    drop_false_matches(&refit, found);

    for (size_t index = 0; index < count; index++) {
        const int32_t own = solution->labels[rows[index]];
        const int32_t matched = refit.renamed[refit.labels[index]];
        refit.labels[index] = found[own] && matched > 0 ? matched : own;
    }
    halves->labels = refit.labels;

    /* Trees and medoids leave many rows astray among many columns, which would tilt the axis. */
    const bool compact = solution->procedure.clusterer->shape == CLUSTER_COMPACT;
    for (size_t step = 0; compact && step < SETTLING_STEPS; step++) {
        TRY(centres_settle(&halves->training, refit.labels, solution->clusters, task));
    }
    return STATUS_OK;
}

static Status measure_recovery(const Solution *solution, const GapHalves *halves,
                               const uint32_t *rows, double *recovery, Error *error) {
    SCRATCH(scratch);
    int32_t *labels = draw_labels(scratch, solution->labels, rows, halves->held_out.rows);
    TRY(arena_check(scratch, error));
    for (size_t index = 0; index < halves->held_out.rows; index++) {
        halves->sides[index] = labels[index] != 0 ? halves->sides[index] : 0;
    }

    CrossTable table;
    TRY(cross_table_build(labels, halves->sides, halves->held_out.rows, solution->clusters,
                          solution->clusters, scratch, &table, error));
    *recovery = 1;
    for (size_t label = 1; label <= solution->clusters; label++) {
        *recovery = fmin(*recovery, agreement_jaccard(&table, label));
    }
    return STATUS_OK;
}

static Status count_along(GapRoute route, const GapHalves *halves, GapCount *counts, Task *task) {
    if (route == GAP_AXIS) {
        return gap_count_axes(halves, counts, task);
    }
    return route == GAP_PATH ? gap_count_paths(halves, counts, task)
                             : gap_count_moats(halves, counts, task);
}

/* Halves 2i and 2i + 1 share a split and its jitter, and swap roles. */
static Status run_half(const void *context, size_t index, uint64_t seed, Arena *scratch,
                       void *bytes, Task *task) {
    const Splitting *splitting = context;
    const Solution *solution = splitting->solution;
    const size_t rows = solution->features.matrix.rows;
    Random random = random_stream(splitting->seed, index / 2);

    Sample jittered = solution->features;
    Matrix space;
    TRY(discreteness_jitter(splitting->discreteness, &solution->features.matrix,
                            random_bits(&random), scratch, &jittered.matrix, task));
    TRY(procedure_reduce(&solution->procedure, &jittered, random_bits(&random), scratch, &space,
                         task));
    const uint32_t *order = draw_split(scratch, &random, rows, rows / 2);
    TRY(arena_check(scratch, &task->error));

    const bool swapped = index % 2 == 1;
    const size_t training_count = swapped ? rows - rows / 2 : rows / 2;
    const uint32_t *training = swapped ? order + rows / 2 : order;
    const uint32_t *held_out = swapped ? order : order + rows / 2;
    GapHalves halves = {
        .training = matrix_take_rows(scratch, &space, training, training_count),
        .clusters = solution->clusters,
        .held_out = matrix_take_rows(scratch, &space, held_out, rows - training_count),
        .sides = ARENA_ARRAY(scratch, int32_t, rows - training_count),
        .pairs = splitting->gaps->pairs,
        .pair_count = splitting->gaps->pair_count,
    };
    TRY(arena_check(scratch, &task->error));
    TRY(task_check(task));
    TRY(training_labels(splitting, training, seed, scratch, &halves, task));

    HalfRecord *record = bytes;
    TRY(count_along(splitting->gaps->route, &halves, record->counts, task));
    return measure_recovery(solution, &halves, held_out, &record->recovery, &task->error);
}

static void collect_half(void *context, size_t index, const void *bytes) {
    const Splitting *splitting = context;
    const HalfRecord *record = bytes;
    Gaps *gaps = splitting->gaps;

    gaps->recovery += record->recovery / HALVES;
    for (size_t pair = 0; pair < gaps->pair_count; pair++) {
        const GapCount *count = &record->counts[pair];
        GapCount *sum = &splitting->sums[pair * GAP_SPLITS + index / 2];
        for (size_t side = 0; side < 2; side++) {
            sum->ends[side] += count->ends[side];
            sum->windows[side] += count->windows[side];
        }
        sum->middle += count->middle;

        gaps->pairs[pair].place += (count->place > 0 ? count->place : 0.5) / HALVES;
        for (size_t bin = 0; bin < GAP_PROFILE; bin++) {
            gaps->pairs[pair].profile[bin] += count->profile[bin] / GAP_SPLITS;
        }
    }
}

/* What one split, or the median of them, says about a pair. */
typedef struct Evidence {
    double middle;
    double end;
    double valley;
    double lowest;
    double p;
} Evidence;

/* Lancaster's mid-p counts half the chance of the very count seen. Among few rows that chance is
 * large, and counting all of it would make the test far stricter than its level. */
static double mid_p(size_t count, size_t trials, double chance) {
    const double beyond =
        count < trials ? distribution_binomial_at_least(count + 1, trials, chance) : 0;
    return (distribution_binomial_at_least(count, trials, chance) + beyond) / 2;
}

/* With no dip, a row in one of the windows is as likely to be in the middle one as in any other. */
static Evidence weigh_split(const GapCount *sum) {
    const size_t side = sum->ends[1] < sum->ends[0];
    const double windows = fmax(1, (double)sum->windows[side] / 2);
    const double middle = sum->middle;
    const double at_ends = round(windows * sum->ends[side]);
    const double share =
        middle > 0 ? distribution_beta_quantile(GAP_LEVEL, middle, at_ends + 1) : 0;

    return (Evidence){
        .middle = middle,
        .end = sum->ends[side],
        .valley = (middle + 0.5) / (sum->ends[side] + 0.5),
        .lowest = windows * share / (1 - share),
        .p = mid_p((size_t)at_ends, (size_t)(middle + at_ends), windows / (windows + 1)),
    };
}

static double median_split(double *values) {
    return quantile_select(values, GAP_SPLITS, 0.5);
}

static void take_medians(const GapCount *sums, GapPair *pair) {
    double middles[GAP_SPLITS];
    double ends[GAP_SPLITS];
    double valleys[GAP_SPLITS];
    double bounds[GAP_SPLITS];
    double chances[GAP_SPLITS];

    for (size_t split = 0; split < GAP_SPLITS; split++) {
        const Evidence evidence = weigh_split(&sums[split]);
        middles[split] = evidence.middle;
        ends[split] = evidence.end;
        valleys[split] = evidence.valley;
        bounds[split] = evidence.lowest;
        chances[split] = evidence.p;
    }
    pair->middle = median_split(middles);
    pair->end = round(median_split(ends));
    pair->valley = median_split(valleys);
    pair->lowest = median_split(bounds);
    pair->p = median_split(chances);
}

/* Hochberg's step-up rule for testing many pairs: the level is .05 / r, for the least r at which
 * fewer than r pairs fail. So gaps between all the pairs need no correction. */
static double level_for_pairs(const Gaps *gaps) {
    size_t rank = 1;
    for (;;) {
        size_t failing = 0;
        for (const GapPair *pair = gaps->pairs; pair < gaps->pairs + gaps->pair_count; pair++) {
            failing += pair->valley > GAP_VALLEY || pair->p > GAP_LEVEL / (double)rank;
        }
        if (failing < rank || rank == gaps->pair_count) {
            return GAP_LEVEL / (double)rank;
        }
        rank = size_min(failing + 1, gaps->pair_count);
    }
}

/* Labels that follow density were free to break wherever the rows happened to be thin, so a path
 * answers for all the places that a window could have taken, and a moat for more still. */
static bool is_gap(const Gaps *gaps, double level, double valley, double p, double end) {
    if (gaps->route == GAP_AXIS) {
        return valley <= GAP_VALLEY && p <= level;
    }
    if (gaps->route == GAP_MOAT) {
        return valley <= GAP_MOAT_VALLEY && p <= moat_level;
    }
    const double places = (double)gaps->rows / fmax(end, 1);
    return valley <= GAP_PATH_VALLEY && p <= GAP_LEVEL / places;
}

static void judge_pairs(const Gaps *gaps, const GapCount *sums) {
    for (size_t index = 0; index < gaps->pair_count; index++) {
        take_medians(sums + index * GAP_SPLITS, &gaps->pairs[index]);
    }

    const double level = level_for_pairs(gaps);
    for (size_t index = 0; index < gaps->pair_count; index++) {
        GapPair *pair = &gaps->pairs[index];
        pair->separated = is_gap(gaps, level, pair->valley, pair->p, pair->end);
        for (size_t split = 0; split < GAP_SPLITS; split++) {
            const Evidence evidence = weigh_split(&sums[index * GAP_SPLITS + split]);
            pair->agreeing += is_gap(gaps, level, evidence.valley, evidence.p, evidence.end);
        }
    }
}

Status gap_split_and_count(const Solution *solution, const Discreteness *discreteness,
                           uint64_t seed, Gaps *gaps, Task *task) {
    if (gaps->pair_count == 0) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    Splitting splitting = {
        .solution = solution,
        .discreteness = discreteness,
        .seed = random_derive(seed, 0),
        .gaps = gaps,
        .sums = ARENA_ARRAY(scratch, GapCount, gaps->pair_count * GAP_SPLITS),
    };
    TRY(arena_check(scratch, &task->error));

    gaps->rows = solution->features.matrix.rows;
    const Replicates replicates = {
        .stage = "looking for gaps",
        .count = HALVES,
        .seed = random_derive(seed, 1),
        .context = &splitting,
        .run = run_half,
        .record_size = sizeof(HalfRecord) + gaps->pair_count * sizeof(GapCount),
        .collect = collect_half,
    };
    TRY(replicates_run(&replicates, task));
    judge_pairs(gaps, splitting.sums);
    return STATUS_OK;
}
