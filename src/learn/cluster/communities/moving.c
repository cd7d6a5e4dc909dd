/* Leiden's local moving. Threads find the nodes that would gain by a move; then those move one at a
 * time, and wake their neighbours. */
#include "base/macros.h"
#include "base/parallel.h"
#include "level.h"

/* A move must gain this share of the node's edges, lest rounding send it back and forth. */
static const double least_gain = 1e-10;

/* Stands for a community without nodes. */
static const uint32_t alone = UINT32_MAX;

typedef struct Moving {
    const Level *level;
    const LevelRoom *room;
} Moving;

/* A community is looked at once for each edge to it, which is quicker than listing each once. */
static uint32_t best_community(const Level *level, const LevelRoom *room, size_t thread,
                               size_t node) {
    const Graph *graph = &level->graph;
    const size_t count = graph->starts[node + 1] - graph->starts[node];
    const uint32_t *targets = graph->targets + graph->starts[node];
    const float *weights = graph->weights + graph->starts[node];
    const uint32_t *communities = level->communities;
    double *links = room->tallies[thread].weights;
    double degree = 0;
    for (size_t edge = 0; edge < count; edge++) {
        links[communities[targets[edge]]] += (double)weights[edge];
        degree += (double)weights[edge];
    }

    const double strength = level->strengths[node];
    const uint32_t own = communities[node];
    const double rest = room->sizes[own] > 1 ? room->community_strengths[own] - strength : 0;
    const double staying = links[own] - strength * rest;
    uint32_t best = alone;
    double highest = 0;
    for (size_t edge = 0; edge < count; edge++) {
        const uint32_t other = communities[targets[edge]];
        const double gain = links[other] - strength * room->community_strengths[other];
        best ^= (best ^ other) & -(uint32_t)(gain > highest);
        highest = gain > highest ? gain : highest;
    }
    for (size_t edge = 0; edge < count; edge++) {
        links[communities[targets[edge]]] = 0;
    }
    return highest > staying + least_gain * degree ? best : own;
}

static Status find_movers(void *context, size_t begin, size_t end, Task *task) {
    const Moving *moving = context;
    const LevelRoom *room = moving->room;
    for (size_t node = begin; node < end; node++) {
        room->is_waiting[node] = best_community(moving->level, room, task->worker, node) !=
                                 moving->level->communities[node];
    }
    return STATUS_OK;
}

/* The queue is a ring in `order`. Returns its new end. */
static size_t queue_neighbours(const Level *level, const LevelRoom *room, size_t node, size_t end) {
    const Graph *graph = &level->graph;
    for (size_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
        const uint32_t other = graph->targets[edge];
        if (!room->is_waiting[other] && level->communities[other] != level->communities[node]) {
            room->is_waiting[other] = true;
            room->order[end++ % graph->points] = other;
        }
    }
    return end;
}

/* The communities without nodes are stacked in `spare`. */
static void move_node(const Level *level, const LevelRoom *room, uint32_t node, uint32_t target,
                      size_t *empty_count) {
    const uint32_t own = level->communities[node];
    room->community_strengths[own] -= level->strengths[node];
    if (--room->sizes[own] == 0) {
        room->community_strengths[own] = 0;
        room->spare[(*empty_count)++] = own;
    }
    target = target == alone ? room->spare[--*empty_count] : target;
    level->communities[node] = target;
    room->community_strengths[target] += level->strengths[node];
    room->sizes[target]++;
}

Status level_move_nodes(const Level *level, const LevelRoom *room, Random *random, Task *task) {
    const size_t nodes = level->graph.points;
    level_sum_communities(level, room);
    TRY(parallel_blocks(task, nodes, LEVEL_BLOCK_NODES, find_movers, &(Moving){level, room}));

    size_t end = 0;
    size_t empty_count = 0;
    for (uint32_t index = 0; index < nodes; index++) {
        room->order[end] = index;
        end += room->is_waiting[index];
        room->spare[empty_count] = index;
        empty_count += room->sizes[index] == 0;
    }
    random_shuffle(random, room->order, end);

    for (size_t next = 0; next < end; next++) {
        if (next % LEVEL_BLOCK_NODES == 0) {
            TRY(task_check(task));
        }
        if (next + 8 < end) {
            level_prefetch(&level->graph, room->order[(next + 4) % nodes],
                           room->order[(next + 8) % nodes]);
        }
        const uint32_t node = room->order[next % nodes];
        const uint32_t best = best_community(level, room, 0, node);
        room->is_waiting[node] = false;
        if (best != level->communities[node]) {
            move_node(level, room, node, best, &empty_count);
            end = queue_neighbours(level, room, node, end);
        }
    }
    return STATUS_OK;
}
