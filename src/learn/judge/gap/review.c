#include "review.h"

#include "bending.h"
#include "learn/reduce/pca.h"
#include "moat.h"
#include "num/metric.h"
#include "roundness.h"
#include "split.h"

enum {
    BEND_ROWS = 4000,
    MOAT_ROWS = 2000,
    /* A band always has this many rows in a ball; a wide, sparse group may not. */
    FEWEST_BAND_ROWS = 8,
};

/* The more the rows bend, the less the axis is trusted, and the deeper the path must dip. */
static const double slight_bending = 0.05;
static const double slight_bending_valley = 0.7;
static const double strong_bending = 0.25;
static const double strong_bending_valley = 0.45;

/* A thin band crowds wherever it turns, so it must all but break. Clusters that follow density may
 * be two bands whose fringes touch, as noisy moons do, and are allowed more. */
static const double band_roundness = 0.5;
static const double band_valley = 0.2;
static const double path_band_valley = 0.35;

/* Of the squared distance between two means, for the leading components to show that pair. */
static const double least_shown_share = 0.7;

/* Interlocking clusters fill their own axis, so it counts only where a straight boundary tells them
 * apart. That need be only rough for dense patches in a cloud that was largely left as noise. */
static const double straight_recovery = 0.95;
static const double patch_recovery = 0.7;
static const double patch_noise_share = 0.3;
static const double full_axis_valley = 0.85;
static const double full_axis_lowest = 0.6;

/* The pair of `gaps` that has the same two clusters. There is one. */
static GapPair *same_pair(const Gaps *gaps, const GapPair *other) {
    GapPair *pair = gaps->pairs;
    while (pair->first != other->first || pair->second != other->second) {
        pair++;
    }
    return pair;
}

static void withdraw(GapPair *pair) {
    pair->bypassed = pair->separated;
    pair->separated = false;
}

static Status leading_components(const void *options, const Sample *sample, uint64_t seed,
                                 Arena *arena, Matrix *coordinates, Task *task) {
    const Matrix *matrix = &sample->matrix;
    (void)options;
    (void)seed;
    *coordinates = *matrix;
    if (matrix->columns <= BENDING_DIMENSIONS) {
        return STATUS_OK;
    }
    return pca_scores(matrix, BENDING_DIMENSIONS, arena, coordinates, NULL, task);
}

/* The same solution, with the leading components as a last reduction. */
static Status flatten(const Solution *solution, Arena *arena, Solution *flattened, Error *error) {
    const Procedure *procedure = &solution->procedure;
    Reducer *reducers = ARENA_ARRAY(arena, Reducer, procedure->reducer_count + 1);
    TRY(arena_check(arena, error));
    for (size_t step = 0; step < procedure->reducer_count; step++) {
        reducers[step] = procedure->reducers[step];
    }
    reducers[procedure->reducer_count] = (Reducer){.fit = leading_components};

    *flattened = *solution;
    flattened->procedure.reducers = reducers;
    flattened->procedure.reducer_count++;
    return STATUS_OK;
}

static double means_apart(const Centres *centres, const GapPair *pair) {
    const Matrix *means = &centres->means;
    return metric_squared_distance(matrix_row(means, pair->first), matrix_row(means, pair->second),
                                   means->columns);
}

static double full_valley(double bending, double roundness) {
    if (roundness < band_roundness) {
        return band_valley;
    }
    return bending >= strong_bending ? strong_bending_valley : slight_bending_valley;
}

/* Lists the separated pairs that bend, and for each the valley from which its path is full. */
static Status list_bent_pairs(const Solution *solution, const Gaps *gaps, uint64_t seed,
                              Arena *arena, Gaps *paths, double *full_valleys, Task *task) {
    const int32_t *labels = solution->labels;
    Matrix space;
    Matrix flat;
    Centres centres;
    Centres flat_centres;
    TRY(procedure_reduce(&solution->procedure, &solution->features, seed, arena, &space, task));
    TRY(leading_components(NULL, SAMPLE_OF(space), seed, arena, &flat, task));
    TRY(centres_find(&space, labels, solution->clusters, arena, &centres, &task->error));
    TRY(centres_find(&flat, labels, solution->clusters, arena, &flat_centres, &task->error));

    for (const GapPair *pair = gaps->pairs; pair < gaps->pairs + gaps->pair_count; pair++) {
        TRY(task_check(task));
        if (!pair->separated ||
            means_apart(&flat_centres, pair) < least_shown_share * means_apart(&centres, pair)) {
            continue;
        }
        const double bending =
            bending_measure(&flat, labels, &flat_centres, pair->first, pair->second);
        if (bending >= slight_bending) {
            double roundness;
            TRY(roundness_measure(&flat, labels, pair->first, pair->second, &roundness, task));
            full_valleys[paths->pair_count] = full_valley(bending, roundness);
            ARENA_APPEND(arena, paths->pairs, paths->pair_count,
                         (GapPair){.first = pair->first, .second = pair->second});
        }
    }
    return arena_check(arena, &task->error);
}

Status gap_look_for_bends(const Solution *solution, const Discreteness *discreteness, uint64_t seed,
                          const Gaps *gaps, Task *task) {
    SCRATCH(scratch);
    double *full_valleys = ARENA_ARRAY(scratch, double, gaps->pair_count);
    TRY(arena_check(scratch, &task->error));

    Solution sample;
    Gaps paths = {.route = GAP_PATH};
    TRY(solution_sample(solution, BEND_ROWS, seed, scratch, &sample, &task->error));
    TRY(list_bent_pairs(&sample, gaps, seed, scratch, &paths, full_valleys, task));

    Solution flattened;
    TRY(flatten(&sample, scratch, &flattened, &task->error));
    TRY(gap_split_and_count(&flattened, discreteness, seed, &paths, task));
    for (size_t index = 0; index < paths.pair_count; index++) {
        const GapPair *path = &paths.pairs[index];
        if (path->end >= FEWEST_BAND_ROWS && path->valley > full_valleys[index]) {
            withdraw(same_pair(gaps, path));
        }
    }
    return STATUS_OK;
}

Status gap_look_for_bands(const Solution *solution, uint64_t seed, const Gaps *gaps, Task *task) {
    SCRATCH(scratch);
    Solution sample;
    Matrix space;
    Matrix flat;
    TRY(solution_sample(solution, BEND_ROWS, seed, scratch, &sample, &task->error));
    TRY(procedure_reduce(&sample.procedure, &sample.features, seed, scratch, &space, task));
    TRY(leading_components(NULL, SAMPLE_OF(space), seed, scratch, &flat, task));

    for (size_t index = 0; flat.columns > 1 && index < gaps->pair_count; index++) {
        GapPair *pair = &gaps->pairs[index];
        double roundness = 1;
        if (pair->separated && pair->valley > path_band_valley) {
            TRY(roundness_measure(&flat, sample.labels, pair->first, pair->second, &roundness,
                                  task));
        }
        if (roundness < band_roundness) {
            withdraw(pair);
        }
    }
    return STATUS_OK;
}

static double noise_share(const Solution *solution) {
    size_t noise = 0;
    for (size_t row = 0; row < solution->features.matrix.rows; row++) {
        noise += solution->labels[row] == 0;
    }
    return (double)noise / (double)solution->features.matrix.rows;
}

Status gap_look_for_bulges(const Solution *solution, const Discreteness *discreteness,
                           uint64_t seed, const Gaps *gaps, Task *task) {
    SCRATCH(scratch);
    Solution labelled = *solution;
    Gaps axes = {.route = GAP_AXIS};
    labelled.procedure.clusterer = NULL;
    TRY(gap_list_pairs(&labelled, seed, scratch, &axes, task));
    TRY(gap_split_and_count(&labelled, discreteness, seed, &axes, task));

    const double least_recovery =
        noise_share(solution) >= patch_noise_share ? patch_recovery : straight_recovery;
    for (size_t index = 0; index < axes.pair_count; index++) {
        const GapPair *axis = &axes.pairs[index];
        if (axes.recovery >= least_recovery && axis->valley > full_axis_valley &&
            axis->lowest > full_axis_lowest) {
            withdraw(same_pair(gaps, axis));
        }
    }
    return STATUS_OK;
}

Status gap_look_for_moats(const Solution *solution, const Discreteness *discreteness, uint64_t seed,
                          const Gaps *gaps, Task *task) {
    SCRATCH(scratch);
    Solution sample;
    Matrix space;
    TRY(solution_sample(solution, MOAT_ROWS, seed, scratch, &sample, &task->error));
    TRY(procedure_reduce(&sample.procedure, &sample.features, seed, scratch, &space, task));

    Gaps moats = {.route = GAP_MOAT};
    for (const GapPair *pair = gaps->pairs; pair < gaps->pairs + gaps->pair_count; pair++) {
        bool has_moat = false;
        if (!pair->separated) {
            TRY(gap_has_moat(&space, sample.labels, pair, &has_moat, task));
        }
        if (has_moat) {
            ARENA_APPEND(scratch, moats.pairs, moats.pair_count,
                         (GapPair){.first = pair->first, .second = pair->second, .in_moat = true});
        }
    }
    TRY(arena_check(scratch, &task->error));

    TRY(gap_split_and_count(&sample, discreteness, seed, &moats, task));
    for (size_t index = 0; index < moats.pair_count; index++) {
        if (moats.pairs[index].separated) {
            *same_pair(gaps, &moats.pairs[index]) = moats.pairs[index];
        }
    }
    return STATUS_OK;
}
