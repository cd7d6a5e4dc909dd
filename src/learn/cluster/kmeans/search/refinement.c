#include "refinement.h"

#include "base/macros.h"
#include "transfers.h"

#include <string.h>

enum {
    STARTS_PER_REFINED = 12,
    FEWEST_REFINED = 4,
    FIRST_SHAKES = 2,
};

static const double ROUNDING = 1e-12;

/* Descends from the start's centroids, and on through transfers of single rows. */
static Status descend_fully(const Problem *problem, Lloyd *lloyd, Start *start, Task *task) {
    lloyd_start(lloyd, &start->centroids);
    TRY(starts_descend(problem, lloyd, start, task));
    const size_t iterations = start->iterations;

    TRY(transfers_run(lloyd, problem->options->max_iterations, &start->centroids, task));
    lloyd_start(lloyd, &start->centroids);
    TRY(starts_descend(problem, lloyd, start, task));
    start->iterations = size_max(start->iterations, iterations);
    return STATUS_OK;
}

/* Moves one centroid onto a random row (Fränti, 2018), or else all some of the way towards one. */
static void shake(const Matrix *matrix, const Matrix *centroids, Random *random) {
    const bool swaps = random_below(random, 2) == 0;
    const size_t swapped = random_below(random, centroids->rows);
    const double reach = random_uniform(random) / 2;

    for (size_t cluster = 0; cluster < centroids->rows; cluster++) {
        const double *row = matrix_row(matrix, random_below(random, matrix->rows));
        const double share = swaps ? cluster == swapped : reach;
        double *centroid = matrix_row(centroids, cluster);
        for (size_t column = 0; column < centroids->columns; column++) {
            centroid[column] += share * (row[column] - centroid[column]);
        }
    }
}

static Status refine_start(void *context, size_t index, Task *task) {
    const Problem *problem = context;
    Lloyd *lloyd = &starts_workspace(problem, index, task)->lloyd;
    Start *start = &problem->starts[index];
    Random random = random_stream(random_derive(~problem->seed, problem->shakes), index);
    SCRATCH(scratch);
    Start trial = {.centroids = matrix_copy(scratch, &start->centroids)};
    TRY(arena_check(scratch, &task->error));
    const Matrix kept = start->centroids;
    const size_t bytes = kept.rows * kept.columns * sizeof(double);

    for (size_t turn = 0; turn < problem->shakes; turn++) {
        memcpy(trial.centroids.values, kept.values, bytes);
        if (turn > 0) {
            shake(&problem->points.exact, &trial.centroids, &random);
        }
        TRY(descend_fully(problem, lloyd, &trial, task));
        if (trial.inertia < start->inertia * (1 - ROUNDING)) {
            memcpy(kept.values, trial.centroids.values, bytes);
            *start = (Start){kept, trial.inertia, trial.iterations, trial.converged};
        }
    }
    return STATUS_OK;
}

/* Brings the best `count` of the first `among` starts to the front, in order. */
static void promote_leaders(Start *starts, size_t among, size_t count) {
    for (size_t place = 0; place < count; place++) {
        starts_promote_best(starts + place, among - place, 0);
    }
}

Status refinement_refine_starts(Problem *problem, Task *task) {
    const size_t starts = problem->options->starts;
    size_t among = starts;
    problem->shakes = FIRST_SHAKES;
    for (size_t count = size_max(starts / STARTS_PER_REFINED, FEWEST_REFINED); count > 1;
         among = count, count /= 2, problem->shakes *= 2) {
        promote_leaders(problem->starts, among, count);
        TRY(starts_run_each(problem, "refining the best starts", count, refine_start, task));
    }
    starts_promote_best(problem->starts, among, starts - 1);
    return STATUS_OK;
}
