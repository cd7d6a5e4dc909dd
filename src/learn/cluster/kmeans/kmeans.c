/* The search among starts of k-means. On a small table the best are refined by moving single
 * rows, and by shaking the centroids and letting them settle. The columns' order then changes no
 * cluster, unless two columns hold the same set of values or two partitions tie. */
#include "learn/cluster/kmeans.h"

#include "../arrangement.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "learn/cluster/labels.h"
#include "lloyd.h"
#include "num/covariance.h"
#include "relocation.h"
#include "seeding.h"
#include "transfers.h"

#include <string.h>

enum {
    MOST_USUAL_STARTS = 1000,
    STARTS_BUDGET = 5000000, /* starts, times the rows, times the columns and four more */
    STARTS_PER_REFINED = 12,
    FEWEST_REFINED = 4,
    FIRST_SHAKES = 2,
    MOST_BOUNDS = 1 << 27, /* Elkan's, in all workspaces; beyond it starts take turns at one */
};

static const double AGREEMENT = 1e-4;
static const double ROUNDING = 1e-12;

typedef struct Workspace {
    Seeding seeding;
    Lloyd lloyd;
} Workspace;

typedef struct Start {
    Matrix centroids; /* those of its last assignment */
    double inertia;
    size_t iterations;
    bool converged;
} Start;

typedef struct Problem {
    const KmeansOptions *options;
    uint64_t seed;
    const Sample *sample;
    Points points; /* with something typical in place of a missing cell */
    Points marked; /* as from lloyd_mark_missing */
    double total;
    double least_shift;
    Workspace *workspaces;
    size_t workspace_count;
    Start *starts;
    size_t shakes; /* for each start in the present round of refining */
} Problem;

size_t kmeans_usual_starts(size_t rows, size_t columns) {
    const size_t tens = STARTS_BUDGET / 10 / size_max(rows * (columns + 4), 1);
    return size_min(size_max(10 * tens, KMEANS_FEW_STARTS), MOST_USUAL_STARTS);
}

/* The sum of squares about the mean is the inertia of a single cluster. */
static Status measure_total(Problem *problem, Task *task) {
    Lloyd *lloyd = &problem->workspaces[0].lloyd;
    const size_t first_row = 0;
    lloyd_start_at_rows(lloyd, &first_row, 1);
    TRY(lloyd_assign(lloyd, task));
    lloyd_move(lloyd);
    TRY(lloyd_measure(lloyd, &problem->total, NULL, task));

    const double cells = sample_total(problem->sample) * (double)problem->points.columns;
    problem->least_shift = problem->options->tolerance * problem->total / cells;
    return STATUS_OK;
}

static Status prepare(Problem *problem, size_t starts, Arena *arena, Task *task) {
    const Matrix *matrix = &problem->sample->matrix;
    if (matrix->rows == 0 || problem->options->clusters == 0 || starts == 0) {
        return FAIL(&task->error, "k-means needs at least one row, one cluster and one start.");
    }
    const size_t clusters = size_min(problem->options->clusters, matrix->rows);
    const LloydBounds bounds = lloyd_choose_bounds(matrix->columns, clusters);
    const size_t row_bounds = bounds == LLOYD_ELKAN ? elkan_padded(clusters) : 0;
    const size_t abreast = size_min(task->threads, starts);
    const size_t workers = abreast * matrix->rows * row_bounds <= MOST_BOUNDS ? abreast : 1;
    const size_t row_floats = matrix->columns + (3 + row_bounds) * workers + 2;
    const double bytes = 4.0 * (double)matrix->rows * (double)row_floats +
                         8.0 * (double)(clusters * matrix->columns) * (double)(starts + workers);
    TRY(memory_require(bytes, "k-means", "Keep fewer rows or columns, or lower n_init.",
                       &task->error));

    Matrix filled;
    Matrix checked;
    TRY(covariance_fill_with_means(problem->sample, arena, &filled, task));
    TRY(metric_prepare(METRIC_EUCLIDEAN, &filled, arena, &checked, task));
    TRY(points_pack(&checked, METRIC_EUCLIDEAN, arena, &problem->points, task));

    problem->marked = lloyd_mark_missing(problem->sample, &problem->points, arena);
    problem->workspaces = ARENA_ARRAY(arena, Workspace, workers);
    problem->workspace_count = workers;
    problem->starts = ARENA_ARRAY(arena, Start, starts);
    const float *weights = seeding_weigh(problem->sample, &problem->points, arena);
    TRY(arena_check(arena, &task->error));
    for (size_t worker = 0; worker < workers; worker++) {
        problem->workspaces[worker].seeding =
            seeding_create(&problem->points, weights, clusters, arena);
        problem->workspaces[worker].lloyd =
            lloyd_create(problem->sample, &problem->marked, clusters, bounds, arena);
    }
    for (size_t start = 0; start < starts; start++) {
        problem->starts[start].centroids = matrix_create(arena, clusters, matrix->columns);
    }
    TRY(arena_check(arena, &task->error));
    return measure_total(problem, task);
}

static Status place_centroids(const Problem *problem, size_t index, Workspace *workspace,
                              Task *task) {
    Random random = random_stream(problem->seed, index);
    if (problem->options->init == KMEANS_RANDOM) {
        seeding_draw_at_random(&workspace->seeding, &random);
    } else {
        TRY(seeding_run(&workspace->seeding, &random, task));
    }
    lloyd_start_at_rows(&workspace->lloyd, workspace->seeding.chosen, workspace->seeding.placed);
    return STATUS_OK;
}

static void keep_centroids(const Lloyd *lloyd, Matrix *kept) {
    kept->rows = lloyd->clusters;
    memcpy(kept->values, lloyd->centroids.exact.values,
           kept->rows * kept->columns * sizeof *kept->values);
}

static bool has_converged(const Problem *problem, const Lloyd *lloyd, double shift) {
    return lloyd->changed == 0 || shift <= problem->least_shift;
}

/* Assigns and moves in turn, from wherever the centroids are. */
static Status descend(const Problem *problem, Lloyd *lloyd, Start *start, Task *task) {
    *start = (Start){.centroids = start->centroids};
    TRY(lloyd_assign_to_all(lloyd, task));

    while (!start->converged && start->iterations < problem->options->max_iterations) {
        const double shift = lloyd_move(lloyd);
        TRY(lloyd_assign_to_all(lloyd, task));
        start->converged = has_converged(problem, lloyd, shift);
        start->iterations++;
    }

    keep_centroids(lloyd, &start->centroids);
    lloyd_move(lloyd);
    return lloyd_measure(lloyd, &start->inertia, NULL, task);
}

/* With fewer starts than threads there are only as many workspaces, and each start has its own. */
static Workspace *find_workspace(const Problem *problem, size_t index, const Task *task) {
    if (problem->workspace_count == 1) {
        return problem->workspaces;
    }
    const bool has_its_own = problem->workspace_count == problem->options->starts;
    return &problem->workspaces[has_its_own ? index : task->worker];
}

/* Starts run side by side, or if they have one workspace, in turn with all the threads. */
static Status run_each(Problem *problem, const char *stage, size_t count, ParallelItem body,
                       Task *task) {
    if (problem->workspace_count > 1) {
        return parallel_each_staged(task, stage, count, body, problem);
    }
    task_stage_of_steps(task, stage, count, 1);
    for (size_t index = 0; index < count; index++) {
        TRY(task_progress(task, index, count));
        TRY(body(problem, index, task));
    }
    return STATUS_OK;
}

static Status run_start(void *context, size_t index, Task *task) {
    const Problem *problem = context;
    Workspace *workspace = find_workspace(problem, index, task);
    TRY(place_centroids(problem, index, workspace, task));
    return descend(problem, &workspace->lloyd, &problem->starts[index], task);
}

static Status run_relocated(void *context, size_t index, Task *task) {
    const Problem *problem = context;
    Lloyd *lloyd = &find_workspace(problem, index, task)->lloyd;
    lloyd_start(lloyd, &problem->starts[index].centroids);
    return descend(problem, lloyd, &problem->starts[index], task);
}

/* Brings the best of the first `count` starts to `slot`. */
static void promote_best(Start *starts, size_t count, size_t slot) {
    size_t best = 0;
    for (size_t index = 1; index < count; index++) {
        best = starts[index].inertia < starts[best].inertia ? index : best;
    }
    const Start displaced = starts[slot];
    starts[slot] = starts[best];
    starts[best] = displaced;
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
        TRY(run_each(problem, "relocating centroids", RELOCATION_VARIANTS, run_relocated, task));

        promote_best(starts, RELOCATION_VARIANTS, 0);
        if (starts[0].inertia * (1 + AGREEMENT) >= best->inertia) {
            break;
        }
        const Start displaced = *best;
        *best = starts[0];
        starts[0] = displaced;
    }
    return STATUS_OK;
}

/* Descends from the start's centroids, and on through transfers of single rows. */
static Status descend_fully(const Problem *problem, Lloyd *lloyd, Start *start, Task *task) {
    lloyd_start(lloyd, &start->centroids);
    TRY(descend(problem, lloyd, start, task));
    const size_t iterations = start->iterations;

    TRY(transfers_run(lloyd, problem->options->max_iterations, &start->centroids, task));
    lloyd_start(lloyd, &start->centroids);
    TRY(descend(problem, lloyd, start, task));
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
    Lloyd *lloyd = &find_workspace(problem, index, task)->lloyd;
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
        promote_best(starts + place, among - place, 0);
    }
}

/* Iterated local search from the best starts: each round halves them and doubles their shakes. The
 * winner ends in the last place. */
static Status refine_leaders(Problem *problem, Task *task) {
    const size_t starts = problem->options->starts;
    size_t among = starts;
    problem->shakes = FIRST_SHAKES;
    for (size_t count = size_max(starts / STARTS_PER_REFINED, FEWEST_REFINED); count > 1;
         among = count, count /= 2, problem->shakes *= 2) {
        promote_leaders(problem->starts, among, count);
        TRY(run_each(problem, "refining the best starts", count, refine_start, task));
    }
    promote_best(problem->starts, among, starts - 1);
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
    TRY(prepare(&problem, options->starts, scratch, task));
    TRY(run_each(&problem, "trying starts", options->starts, run_start, task));

    const Start *best = &problem.starts[options->starts - 1];
    promote_best(problem.starts, options->starts, options->starts - 1);
    *fit = (Kmeans){.total = problem.total, .refined = refines && best->converged};
    if (fit->refined) {
        TRY(refine_leaders(&problem, task));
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

static Status report_step(Lloyd *lloyd, Arena *arena, KmeansStep *step, Task *task) {
    const size_t rows = lloyd->points->rows;
    Clustering *clustering = &step->clustering;
    *clustering = (Clustering){
        .labels = ARENA_ARRAY(arena, int32_t, rows),
        .clusters = lloyd->clusters,
        .sizes = ARENA_ARRAY(arena, size_t, lloyd->clusters + 1),
        .criterion = (double)NAN,
    };
    step->centroids = matrix_copy(arena, &lloyd->centroids.exact);
    step->changed_rows = lloyd->changed;
    TRY(arena_check(arena, &task->error));

    for (size_t row = 0; row < rows; row++) {
        clustering->labels[row] = lloyd->labels[row] + 1;
        clustering->sizes[clustering->labels[row]]++;
    }
    if (step->stage == KMEANS_PLACED) {
        return STATUS_OK;
    }
    return lloyd_measure(lloyd, &clustering->criterion, NULL, task);
}

Status kmeans_step(const KmeansOptions *options, const Sample *sample, uint64_t seed, size_t steps,
                   Arena *arena, KmeansStep *step, Task *task) {
    SCRATCH(scratch);
    Problem problem = {.options = options, .seed = seed, .sample = sample};
    TRY(prepare(&problem, 1, scratch, task));
    Lloyd *lloyd = &problem.workspaces[0].lloyd;
    TRY(place_centroids(&problem, 0, &problem.workspaces[0], task));

    *step = (KmeansStep){.init = options->init, .stage = KMEANS_PLACED, .step = 1};
    step->previous_centroids = matrix_copy(arena, &lloyd->centroids.exact);
    TRY(arena_check(arena, &task->error));

    double shift = (double)INFINITY;
    bool last_move = false;
    for (; step->step < steps && step->stage != KMEANS_FINISHED; step->step++) {
        if (step->stage == KMEANS_ASSIGNED) {
            keep_centroids(lloyd, &step->previous_centroids);
            shift = lloyd_move(lloyd);
            step->stage = last_move ? KMEANS_FINISHED : KMEANS_MOVED;
        } else {
            TRY(lloyd_assign_to_all(lloyd, task));
            const size_t iterations = step->step / 2;
            step->converged = has_converged(&problem, lloyd, shift);
            last_move = step->converged || iterations >= options->max_iterations;
            step->stage = KMEANS_ASSIGNED;
        }
    }
    return report_step(lloyd, arena, step, task);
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
