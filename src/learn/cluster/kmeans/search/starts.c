#include "starts.h"

#include "base/macros.h"
#include "base/memory.h"
#include "num/covariance.h"

#include <string.h>

enum {
    MOST_BOUNDS = 1 << 27, /* Elkan's, in all workspaces; beyond it starts take turns at one */
};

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

Status starts_prepare(Problem *problem, size_t starts, Arena *arena, Task *task) {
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

Status starts_place_centroids(const Problem *problem, size_t index, Workspace *workspace,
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

void starts_keep_centroids(const Lloyd *lloyd, Matrix *kept) {
    kept->rows = lloyd->clusters;
    memcpy(kept->values, lloyd->centroids.exact.values,
           kept->rows * kept->columns * sizeof *kept->values);
}

bool starts_has_converged(const Problem *problem, const Lloyd *lloyd, double shift) {
    return lloyd->changed == 0 || shift <= problem->least_shift;
}

Status starts_descend(const Problem *problem, Lloyd *lloyd, Start *start, Task *task) {
    *start = (Start){.centroids = start->centroids};
    TRY(lloyd_assign_to_all(lloyd, task));

    while (!start->converged && start->iterations < problem->options->max_iterations) {
        const double shift = lloyd_move(lloyd);
        TRY(lloyd_assign_to_all(lloyd, task));
        start->converged = starts_has_converged(problem, lloyd, shift);
        start->iterations++;
    }

    starts_keep_centroids(lloyd, &start->centroids);
    lloyd_move(lloyd);
    return lloyd_measure(lloyd, &start->inertia, NULL, task);
}

Workspace *starts_workspace(const Problem *problem, size_t index, const Task *task) {
    if (problem->workspace_count == 1) {
        return problem->workspaces;
    }
    const bool has_its_own = problem->workspace_count == problem->options->starts;
    return &problem->workspaces[has_its_own ? index : task->worker];
}

Status starts_run_each(Problem *problem, const char *stage, size_t count, ParallelItem body,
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

void starts_promote_best(Start *starts, size_t count, size_t slot) {
    size_t best = 0;
    for (size_t index = 1; index < count; index++) {
        best = starts[index].inertia < starts[best].inertia ? index : best;
    }
    const Start displaced = starts[slot];
    starts[slot] = starts[best];
    starts[best] = displaced;
}
