#include "learn/cluster/communities.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "iteration.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK_POINTS = 4096,
};

typedef struct Search {
    const Graph *graph;
    const CommunityOptions *options;
    int32_t *labels; /* by start, then by point */
    double *modularities;
} Search;

typedef struct Weighing {
    const Graph *graph;
    const int32_t *labels;
    double *degrees; /* by point */
    double *withins; /* by block */
} Weighing;

static Status weigh_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Weighing *job = context;
    const Graph *graph = job->graph;
    double within = 0;
    for (size_t point = begin; point < end; point++) {
        double degree = 0;
        for (size_t edge = graph->starts[point]; edge < graph->starts[point + 1]; edge++) {
            const bool inside = job->labels[graph->targets[edge]] == job->labels[point];
            degree += (double)graph->weights[edge];
            within += (double)(graph->weights[edge] * (float)inside);
        }
        job->degrees[point] = degree;
    }
    job->withins[begin / BLOCK_POINTS] = within;
    return STATUS_OK;
}

Status communities_modularity(const Graph *graph, const int32_t *labels, double resolution,
                              double *modularity, Task *task) {
    SCRATCH(scratch);
    const size_t blocks = size_blocks(graph->points, BLOCK_POINTS);
    double *degrees = ARENA_ARRAY(scratch, double, graph->points + 1);
    Weighing job = {graph, labels, ARENA_ARRAY(scratch, double, graph->points),
                    ARENA_ARRAY(scratch, double, blocks)};
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_blocks(task, graph->points, BLOCK_POINTS, weigh_range, &job));

    double within = 0;
    for (size_t block = 0; block < blocks; block++) {
        within += job.withins[block];
    }
    for (size_t point = 0; point < graph->points; point++) {
        degrees[labels[point]] += job.degrees[point];
    }
    double total = 0;
    double squares = 0;
    for (size_t label = 0; label <= graph->points; label++) {
        total += degrees[label];
        squares += degrees[label] * degrees[label];
    }
    *modularity = total > 0 ? (within - resolution * squares / total) / total : (double)NAN;
    return STATUS_OK;
}

static Status climb(void *context, size_t start, Task *task) {
    const Search *search = context;
    const Graph *graph = search->graph;
    const double resolution = search->options->resolution;
    SCRATCH(scratch);
    Iteration *iteration;
    uint32_t *communities = ARENA_ARRAY(scratch, uint32_t, graph->points);
    TRY(iteration_create(graph, resolution, scratch, &iteration, task));
    for (uint32_t point = 0; point < graph->points; point++) {
        communities[point] = point;
    }

    Random random = random_stream(search->options->seed, start);
    int32_t *labels = search->labels + start * graph->points;
    double *modularity = &search->modularities[start];
    *modularity = -(double)INFINITY;
    for (bool gains = true; gains;) {
        TRY(iteration_run(iteration, &random, communities, task));
        for (size_t point = 0; point < graph->points; point++) {
            labels[point] = (int32_t)communities[point] + 1;
        }
        const double before = *modularity;
        TRY(communities_modularity(graph, labels, resolution, modularity, task));
        gains = *modularity - before >= COMMUNITIES_LEAST_GAIN;
    }
    return STATUS_OK;
}

Status communities_find(const Graph *graph, const CommunityOptions *options, int32_t *labels,
                        Task *task) {
    SCRATCH(scratch);
    Search search = {graph, options, ARENA_ARRAY(scratch, int32_t, options->starts * graph->points),
                     ARENA_ARRAY(scratch, double, options->starts)};
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_each_staged(task, "finding communities", options->starts, climb, &search));

    size_t best = 0;
    for (size_t start = 1; start < options->starts; start++) {
        best = search.modularities[start] > search.modularities[best] ? start : best;
    }
    memcpy(labels, search.labels + best * graph->points, graph->points * sizeof *labels);
    return STATUS_OK;
}
