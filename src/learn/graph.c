#include "learn/graph.h"

#include "base/macros.h"
#include "base/parallel.h"

enum {
    POINTS_PER_BLOCK = 1024,
};

typedef struct Edge {
    uint32_t source;
    float weight;
} Edge;

/* The edges that arrive at each point: those of point p end at ends[p]. */
typedef struct Arrivals {
    size_t *ends;
    Edge *edges;
} Arrivals;

typedef struct Renumbering {
    const Graph *graph;
    const Graph *renumbered;
    const uint32_t *order;
    const uint32_t *new_numbers;
} Renumbering;

static Status check_now_and_then(size_t point, Task *task) {
    return point % POINTS_PER_BLOCK == 0 ? task_check(task) : STATUS_OK;
}

static Graph create_graph(Arena *arena, size_t points, size_t edges) {
    return (Graph){
        .points = points,
        .starts = ARENA_ARRAY(arena, size_t, points + 1),
        .targets = ARENA_ARRAY(arena, uint32_t, edges),
        .weights = ARENA_ARRAY(arena, float, edges),
    };
}

static Status list_arrivals(const Neighbours *neighbours, const float *weights,
                            const Arrivals *arrivals, Task *task) {
    const size_t k = neighbours->k;
    for (size_t point = 0; point < neighbours->rows; point++) {
        TRY(check_now_and_then(point, task));
        for (size_t edge = point * k; edge < (point + 1) * k; edge++) {
            arrivals->ends[neighbours->indices[edge] + 1]++;
        }
    }
    for (size_t point = 0; point < neighbours->rows; point++) {
        arrivals->ends[point + 1] += arrivals->ends[point];
    }
    for (size_t point = 0; point < neighbours->rows; point++) {
        TRY(check_now_and_then(point, task));
        for (size_t edge = point * k; edge < (point + 1) * k; edge++) {
            const size_t place = arrivals->ends[neighbours->indices[edge]]++;
            arrivals->edges[place] = (Edge){(uint32_t)point, weights[edge]};
        }
    }
    return STATUS_OK;
}

/* Writes an edge at `place`, and returns the next free place: the same if the edge is too faint. */
static size_t put_edge(const Graph *graph, size_t place, uint32_t target, float out, float back,
                       GraphUnion rule) {
    const float weight = rule == GRAPH_MEAN ? (out + back) / 2 : out + back - out * back;
    graph->targets[place] = target;
    graph->weights[place] = weight < 1 ? weight : 1;
    return place + (weight >= GRAPH_LEAST_WEIGHT);
}

Status graph_join(const Neighbours *neighbours, const float *weights, GraphUnion rule, Arena *arena,
                  Graph *graph, Task *task) {
    const size_t points = neighbours->rows;
    const size_t k = neighbours->k;
    SCRATCH(scratch);
    const Arrivals arrivals = {
        .ends = ARENA_ARRAY(scratch, size_t, points + 1),
        .edges = ARENA_ARRAY(scratch, Edge, k * points),
    };
    float *returned = ARENA_ARRAY(scratch, float, points);
    *graph = create_graph(arena, points, 2 * k * points + 1);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    TRY(list_arrivals(neighbours, weights, &arrivals, task));

    size_t place = 0;
    for (size_t point = 0, begin = 0; point < points; begin = arrivals.ends[point++]) {
        TRY(check_now_and_then(point, task));
        for (size_t edge = begin; edge < arrivals.ends[point]; edge++) {
            returned[arrivals.edges[edge].source] = arrivals.edges[edge].weight;
        }
        for (size_t edge = point * k; edge < (point + 1) * k; edge++) {
            const uint32_t target = neighbours->indices[edge];
            place = put_edge(graph, place, target, weights[edge], returned[target], rule);
            returned[target] = 0;
        }

        /* What is left came from points that are not among this one's neighbours. */
        for (size_t edge = begin; edge < arrivals.ends[point]; edge++) {
            const uint32_t source = arrivals.edges[edge].source;
            place = put_edge(graph, place, source, 0, returned[source], rule);
            returned[source] = 0;
        }
        graph->starts[point + 1] = place;
    }
    return STATUS_OK;
}

static Status renumber_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Renumbering *job = context;
    for (size_t point = begin; point < end; point++) {
        size_t from = job->graph->starts[job->order[point]];
        const size_t *starts = job->renumbered->starts;
        for (size_t edge = starts[point]; edge < starts[point + 1]; edge++, from++) {
            job->renumbered->targets[edge] = job->new_numbers[job->graph->targets[from]];
            job->renumbered->weights[edge] = job->graph->weights[from];
        }
    }
    return STATUS_OK;
}

Status graph_renumber(const Graph *graph, const uint32_t *order, Arena *arena, Graph *renumbered,
                      Task *task) {
    SCRATCH(scratch);
    uint32_t *new_numbers = ARENA_ARRAY(scratch, uint32_t, graph->points);
    *renumbered = create_graph(arena, graph->points, graph->starts[graph->points]);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    for (size_t point = 0; point < graph->points; point++) {
        const size_t degree = graph->starts[order[point] + 1] - graph->starts[order[point]];
        renumbered->starts[point + 1] = renumbered->starts[point] + degree;
        new_numbers[order[point]] = (uint32_t)point;
    }
    Renumbering job = {graph, renumbered, order, new_numbers};
    return parallel_blocks(task, graph->points, POINTS_PER_BLOCK, renumber_range, &job);
}

Status graph_pieces(const Graph *graph, Arena *arena, Pieces *pieces, Task *task) {
    SCRATCH(scratch);
    bool *seen = ARENA_ARRAY(scratch, bool, graph->points);
    uint32_t *order = ARENA_ARRAY(arena, uint32_t, graph->points + 1);
    *pieces = (Pieces){.order = order, .starts = ARENA_ARRAY(arena, uint32_t, graph->points + 1)};
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    size_t found = 0;
    for (size_t root = 0; root < graph->points; root++) {
        if (seen[root]) {
            continue;
        }
        seen[root] = true;
        order[found] = (uint32_t)root;

        for (size_t next = found++; next < found; next++) {
            TRY(check_now_and_then(next, task));
            const size_t *starts = graph->starts + order[next];
            for (size_t edge = starts[0]; edge < starts[1]; edge++) {
                const uint32_t target = graph->targets[edge];
                order[found] = target;
                found += !seen[target];
                seen[target] = true;
            }
        }
        pieces->starts[++pieces->count] = (uint32_t)found;
    }
    return STATUS_OK;
}
