/* The first start of k-means, a half-step at a time. */
#include "learn/cluster/kmeans.h"

#include "search/starts.h"

#include <math.h>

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
    TRY(starts_prepare(&problem, 1, scratch, task));
    Lloyd *lloyd = &problem.workspaces[0].lloyd;
    TRY(starts_place_centroids(&problem, 0, &problem.workspaces[0], task));

    *step = (KmeansStep){.init = options->init, .stage = KMEANS_PLACED, .step = 1};
    step->previous_centroids = matrix_copy(arena, &lloyd->centroids.exact);
    TRY(arena_check(arena, &task->error));

    double shift = (double)INFINITY;
    bool last_move = false;
    for (; step->step < steps && step->stage != KMEANS_FINISHED; step->step++) {
        if (step->stage == KMEANS_ASSIGNED) {
            starts_keep_centroids(lloyd, &step->previous_centroids);
            shift = lloyd_move(lloyd);
            step->stage = last_move ? KMEANS_FINISHED : KMEANS_MOVED;
        } else {
            TRY(lloyd_assign_to_all(lloyd, task));
            const size_t iterations = step->step / 2;
            step->converged = starts_has_converged(&problem, lloyd, shift);
            last_move = step->converged || iterations >= options->max_iterations;
            step->stage = KMEANS_ASSIGNED;
        }
    }
    return report_step(lloyd, arena, step, task);
}
