/* The search among starts of k-means. On a small table the best are refined by moving single
 * rows, and by shaking the centroids and letting them settle. The columns' order then changes no
 * cluster, unless two columns hold the same set of values or two partitions tie. */
#include "learn/cluster/kmeans.h"

#include "../arrangement.h"
#include "base/macros.h"
#include "learn/cluster/labels.h"
#include "search/refinement.h"
#include "search/relocation.h"
#include "search/starts.h"

#include <string.h>

enum {
    MOST_USUAL_STARTS = 1000,
    STARTS_BUDGET = 5000000, /* starts, times the rows, times the columns and four more */
};

static const double AGREEMENT = 1e-4;

size_t kmeans_usual_starts(size_t rows, size_t columns) {
    const size_t tens = STARTS_BUDGET / 10 / size_max(rows * (columns + 4), 1);
    return size_min(size_max(10 * tens, KMEANS_FEW_STARTS), MOST_USUAL_STARTS);
}

static Status run_start(void *context, size_t index, Task *task) {
    const Problem *problem = context;
    Workspace *workspace = starts_workspace(problem, index, task);
    TRY(starts_place_centroids(problem, index, workspace, task));
    return starts_descend(problem, &workspace->lloyd, &problem->starts[index], task);
}

static Status run_relocated(void *context, size_t index, Task *task) {
    const Problem *problem = context;
    Lloyd *lloyd = &starts_workspace(problem, index, task)->lloyd;
    lloyd_start(lloyd, &problem->starts[index].centroids);
    return starts_descend(problem, lloyd, &problem->starts[index], task);
}

/* Leaves the first workspace as it was when a start ended. */
static Status restore_start(const Problem *problem, const Start *start, Task *task) {
    Lloyd *lloyd = &problem->workspaces[0].lloyd;
    lloyd_start(lloyd, &start->centroids);
    TRY(lloyd_assign(lloyd, task));
    lloyd_move(lloyd);
    return STATUS_OK;
}

/* Tries relocations of the last start, in the place of the first ones, for as long as they help. */
static Status relocate_centroids(Problem *problem, size_t *relocations, Task *task) {
    Start *starts = problem->starts;
    Start *best = &starts[problem->options->starts - 1];

    for (; *relocations < problem->options->starts; ++*relocations) {
        Matrix proposals[RELOCATION_VARIANTS];
        for (size_t variant = 0; variant < RELOCATION_VARIANTS; variant++) {
            starts[variant].centroids.rows = best->centroids.rows;
            proposals[variant] = starts[variant].centroids;
        }
        TRY(restore_start(problem, best, task));
        TRY(relocation_propose(&problem->workspaces[0].lloyd, proposals, task));
        TRY(starts_run_each(problem, "relocating centroids", RELOCATION_VARIANTS, run_relocated,
                            task));

        starts_promote_best(starts, RELOCATION_VARIANTS, 0);
        if (starts[0].inertia * (1 + AGREEMENT) >= best->inertia) {
            break;
        }
        const Start displaced = *best;
        *best = starts[0];
        starts[0] = displaced;
    }
    return STATUS_OK;
}

static Status report_start(const Problem *problem, const Start *start, Arena *arena, Kmeans *fit,
                           Task *task) {
    Lloyd *lloyd = &problem->workspaces[0].lloyd;
    const size_t rows = problem->points.rows;
    const size_t columns = problem->points.columns;
    const size_t clusters = start->centroids.rows;

    SCRATCH(scratch);
    double *unordered_within = ARENA_ARRAY(scratch, double, clusters);
    int32_t *numbers = ARENA_ARRAY(scratch, int32_t, clusters + 1);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, rows);
    double *within = ARENA_ARRAY(arena, double, clusters);
    fit->centroids = matrix_create(arena, clusters, columns);
    fit->assigners = matrix_create(arena, clusters, columns);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    double inertia;
    if (problem->options->starts > 1) { /* a lone start is still there */
        TRY(restore_start(problem, start, task));
    }
    TRY(lloyd_measure(lloyd, &inertia, unordered_within, task));
    for (size_t row = 0; row < rows; row++) {
        labels[row] = lloyd->labels[row] + 1;
    }
    TRY(labels_normalise_weighted(labels, problem->sample->weights, rows, clusters, numbers, arena,
                                  &fit->clustering, &task->error));
    for (size_t cluster = 0; cluster < clusters; cluster++) {
        if (numbers[cluster + 1] == 0) {
            continue;
        }
        const size_t place = (size_t)numbers[cluster + 1] - 1;
        within[place] = unordered_within[cluster];
        memcpy(matrix_row(&fit->centroids, place), matrix_row(&lloyd->centroids.exact, cluster),
               columns * sizeof(double));
        memcpy(matrix_row(&fit->assigners, place), matrix_row(&start->centroids, cluster),
               columns * sizeof(double));
    }

    fit->centroids.rows = fit->clustering.clusters;
    fit->assigners.rows = fit->clustering.clusters;
    fit->within = within;
    fit->clustering.criterion = start->inertia;
    fit->clustering.degenerate = fit->clustering.clusters < problem->options->clusters;
    return STATUS_OK;
}

static Status search(const KmeansOptions *options, const Sample *sample, bool refines,
                     uint64_t seed, Arena *arena, Kmeans *fit, Task *task) {
    SCRATCH(scratch);
    Problem problem = {.options = options, .seed = seed, .sample = sample};
    TRY(starts_prepare(&problem, options->starts, scratch, task));
    TRY(starts_run_each(&problem, "trying starts", options->starts, run_start, task));

    const Start *best = &problem.starts[options->starts - 1];
    starts_promote_best(problem.starts, options->starts, options->starts - 1);
    *fit = (Kmeans){.total = problem.total, .refined = refines && best->converged};
    if (fit->refined) {
        TRY(refinement_refine_starts(&problem, task));
    }
    for (size_t index = 0; index < options->starts; index++) {
        fit->agreeing_starts += problem.starts[index].inertia <= best->inertia * (1 + AGREEMENT);
    }

    const bool in_doubt = 2 * fit->agreeing_starts < options->starts && best->converged;
    if (in_doubt && options->starts > RELOCATION_VARIANTS && best->centroids.rows > 2) {
        TRY(relocate_centroids(&problem, &fit->relocations, task));
    }
    fit->iterations = best->iterations;
    fit->converged = best->converged;
    return report_start(&problem, best, arena, fit, task);
}

Status kmeans_fit(const KmeansOptions *options, const Matrix *matrix, uint64_t seed, Arena *arena,
                  Kmeans *fit, Task *task) {
    return kmeans_fit_sample(options, SAMPLE_OF(*matrix), seed, arena, fit, task);
}

Status kmeans_fit_sample(const KmeansOptions *options, const Sample *sample, uint64_t seed,
                         Arena *arena, Kmeans *fit, Task *task) {
    const Matrix *matrix = &sample->matrix;
    const size_t usual_starts = kmeans_usual_starts(matrix->rows, matrix->columns);
    if (size_min(options->starts, usual_starts) <= KMEANS_FEW_STARTS) {
        return search(options, sample, false, seed, arena, fit, task);
    }

    SCRATCH(scratch);
    Arrangement arrangement;
    TRY(arrangement_make(matrix, scratch, &arrangement, task));
    Sample arranged = *sample;
    arranged.matrix = arrangement.matrix;
    arranged.weights = sample_take_weights(scratch, sample, arrangement.rows, matrix->rows);
    TRY(arena_check(scratch, &task->error));
    TRY(search(options, &arranged, true, seed, arena, fit, task));
    TRY(arrangement_restore_labels(&arrangement, fit->clustering.labels, &task->error));
    TRY(arrangement_restore_columns(&arrangement, &fit->centroids, &task->error));
    return arrangement_restore_columns(&arrangement, &fit->assigners, &task->error);
}

static Status fit_clustering(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                             Clustering *clustering, Task *task) {
    Kmeans fit;
    TRY(kmeans_fit_sample(options, sample, seed, arena, &fit, task));
    *clustering = fit.clustering;
    return STATUS_OK;
}

static Status refit(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                    Clustering *clustering, Task *task) {
    KmeansOptions light = *(const KmeansOptions *)options;
    light.starts = size_min(light.starts, KMEANS_FEW_STARTS);
    return fit_clustering(&light, sample, seed, arena, clustering, task);
}

Clusterer kmeans_clusterer(const KmeansOptions *options) {
    return (Clusterer){
        .fit = fit_clustering,
        .refit = refit,
        .options = options,
        .shape = CLUSTER_COMPACT,
        .cost = REFIT_QUICK,
        .uses_seed = true,
        .criterion_name = "inertia",
    };
}
