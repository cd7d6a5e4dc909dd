#include "edges.h"

#include "base/macros.h"
#include "base/parallel.h"

#include <string.h>

enum {
    POINTS_PER_BLOCK = 512,
};

typedef struct Packing {
    const Graph *graph;
    const TsneEdges *edges;
    const uint32_t *order;
    const uint32_t *new_numbers;
    WeightRange range;
} Packing;

static bool in_range(WeightRange range, float weight) {
    return (weight >= range.least) & (weight < range.limit);
}

/* Leaves each point's room, in whole vectors, where its end will be. */
static Status count_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Packing *job = context;
    for (size_t point = begin; point < end; point++) {
        const size_t *starts = job->graph->starts + job->order[point];
        size_t count = 0;
        for (size_t edge = starts[0]; edge < starts[1]; edge++) {
            count += in_range(job->range, job->graph->weights[edge]);
        }
        job->edges->starts[point + 1] = size_blocks(count, KERNEL_MOST_LANES) * KERNEL_MOST_LANES;
    }
    return STATUS_OK;
}

static Status pack_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Packing *job = context;
    const Graph graph = *job->graph;
    const TsneEdges edges = *job->edges;

    for (size_t point = begin; point < end; point++) {
        size_t place = edges.starts[point];
        const size_t *starts = graph.starts + job->order[point];
        for (size_t edge = starts[0]; edge < starts[1] && place < edges.starts[point + 1]; edge++) {
            uint32_t bits;
            memcpy(&bits, &graph.weights[edge], sizeof bits);
            const uint32_t rounded = (bits << TSNE_WEIGHT_SHIFT) + edges.target_mask / 2;
            edges.words[place] =
                (rounded & ~edges.target_mask) | job->new_numbers[graph.targets[edge]];
            place += in_range(job->range, graph.weights[edge]);
        }
        while (place < edges.starts[point + 1]) {
            edges.words[place++] = (uint32_t)point;
        }
    }
    return STATUS_OK;
}

Status tsne_edges_pack(const Graph *graph, WeightRange range, const uint32_t *order, Arena *arena,
                       TsneEdges *edges, Task *task) {
    SCRATCH(scratch);
    uint32_t *new_numbers = ARENA_ARRAY(scratch, uint32_t, graph->points);
    *edges = (TsneEdges){
        .points = graph->points,
        .target_mask = UINT32_MAX >> __builtin_clz((uint32_t)graph->points - 1),
        .starts = ARENA_ARRAY(arena, size_t, graph->points + 1),
    };
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    Packing job = {graph, edges, order, new_numbers, range};
    TRY(parallel_blocks(task, graph->points, POINTS_PER_BLOCK, count_range, &job));
    for (size_t point = 0; point < graph->points; point++) {
        edges->starts[point + 1] += edges->starts[point];
        new_numbers[order[point]] = (uint32_t)point;
    }
    edges->words = ARENA_ARRAY(arena, uint32_t, edges->starts[graph->points] + KERNEL_MOST_LANES);
    TRY(arena_check(arena, &task->error));
    return parallel_blocks(task, graph->points, POINTS_PER_BLOCK, pack_range, &job);
}
