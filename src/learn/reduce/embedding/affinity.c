#include "learn/reduce/affinity.h"

#include "affinity_kernel.h"
#include "base/elementary.h"
#include "base/macros.h"
#include "base/parallel.h"

enum {
    ROWS_PER_BLOCK = 4 * AFFINITY_BATCH,
};

typedef struct Weighing {
    const AffinityKernels *kernels;
    const Neighbours *neighbours;
    AffinityGoal goal;
    float *weights;
} Weighing;

/* The offsets are in units of the mean distance, in which the row's own 0 counts. */
static void fuzzy_offsets(const double *distances, size_t k, float *offsets) {
    double nearest = 0;
    double sum = 0;
    for (size_t rank = 0; rank < k; rank++) {
        nearest = nearest > 0 ? nearest : distances[rank];
        sum += distances[rank];
    }
    const double scale = sum > 0 ? (double)(k + 1) / sum : 0;
    for (size_t rank = 0; rank < k; rank++) {
        const double offset = distances[rank] > nearest ? distances[rank] - nearest : 0;
        offsets[rank * AFFINITY_BATCH] = (float)(offset * scale);
    }
}

static void gaussian_offsets(const double *distances, size_t k, float *offsets) {
    const double scale = distances[k - 1] > 0 ? 1 / distances[k - 1] : 0;
    const double nearest = distances[0] * scale;
    for (size_t rank = 0; rank < k; rank++) {
        const double distance = distances[rank] * scale;
        offsets[rank * AFFINITY_BATCH] = (float)((distance - nearest) * (distance + nearest));
    }
}

static Status weigh_range(void *context, size_t begin, size_t end, Task *task) {
    const Weighing *job = context;
    const size_t k = job->neighbours->k;
    SCRATCH(scratch);
    float *offsets = arena_allocate(scratch, k, AFFINITY_BATCH * sizeof *offsets);
    TRY(arena_check(scratch, &task->error));

    for (size_t first = begin; first < end; first += AFFINITY_BATCH) {
        TRY(task_check(task));
        const size_t count = size_min(AFFINITY_BATCH, end - first);
        for (size_t lane = 0; lane < count; lane++) {
            const double *distances = job->neighbours->distances + (first + lane) * k;
            if (job->goal.measure == AFFINITY_SUM) {
                fuzzy_offsets(distances, k, offsets + lane);
            } else {
                gaussian_offsets(distances, k, offsets + lane);
            }
        }
        job->kernels->weigh(offsets, k, &job->goal);
        for (size_t lane = 0; lane < count; lane++) {
            for (size_t rank = 0; rank < k; rank++) {
                job->weights[(first + lane) * k + rank] = offsets[rank * AFFINITY_BATCH + lane];
            }
        }
    }
    return STATUS_OK;
}

static Status weigh(const Neighbours *neighbours, AffinityGoal goal, Arena *arena,
                    const float **weights, Task *task) {
    Weighing job = {
        .kernels = KERNEL_CHOOSE(affinity_kernels),
        .neighbours = neighbours,
        .goal = goal,
        .weights = arena_allocate(arena, neighbours->rows, neighbours->k * sizeof(float)),
    };
    TRY(arena_check(arena, &task->error));
    *weights = job.weights;
    return parallel_blocks_staged(task, "weighing neighbours", neighbours->rows, ROWS_PER_BLOCK,
                                  weigh_range, &job);
}

static Status build(const Neighbours *neighbours, AffinityGoal goal, GraphUnion rule, Arena *arena,
                    Graph *graph, Task *task) {
    SCRATCH(scratch);
    const float *weights;
    TRY(weigh(neighbours, goal, scratch, &weights, task));
    return graph_join(neighbours, weights, rule, arena, graph, task);
}

static AffinityGoal fuzzy_goal(const Neighbours *neighbours) {
    return (AffinityGoal){
        .measure = AFFINITY_SUM,
        .value = (float)real_log2((double)neighbours->k + 1),
        .highest_log2_precision = (float)real_log2(1000),
    };
}

Status affinity_fuzzy(const Neighbours *neighbours, Arena *arena, Graph *graph, Task *task) {
    return build(neighbours, fuzzy_goal(neighbours), GRAPH_FUZZY_UNION, arena, graph, task);
}

Status affinity_fuzzy_weights(const Neighbours *neighbours, Arena *arena, const float **weights,
                              Task *task) {
    return weigh(neighbours, fuzzy_goal(neighbours), arena, weights, task);
}

Status affinity_gaussian(const Neighbours *neighbours, double perplexity, Arena *arena,
                         Graph *graph, Task *task) {
    const AffinityGoal goal = {
        .measure = AFFINITY_PERPLEXITY,
        .value = (float)perplexity,
        .highest_log2_precision = 100,
    };
    return build(neighbours, goal, GRAPH_MEAN, arena, graph, task);
}
