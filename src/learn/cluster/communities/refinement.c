/* Leiden's refinement, which is greedy, as leidenalg's is. It never looks beyond a community, so
 * each can have a thread of its own. */
#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "level.h"

#include <string.h>

enum {
    MOST_BLOCKS = 256,
};

typedef struct Refinement {
    const Level *level;
    const LevelRoom *room;
    const uint32_t *starts; /* of each community in the room's `order` */
    uint64_t seed;
} Refinement;

static void make_singleton(const Level *level, const LevelRoom *room, uint32_t node) {
    const Graph *graph = &level->graph;
    double cut = 0;
    for (size_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
        const bool inside = level->communities[graph->targets[edge]] == level->communities[node];
        cut += (double)(graph->weights[edge] * (float)inside);
    }
    room->parts[node] = node;
    room->part_cuts[node] = cut;
    room->part_strengths[node] = level->strengths[node];
    room->is_waiting[node] = true;
}

/* A part goes by the number of its first node, which never leaves it. */
static bool is_well_connected(const Level *level, const LevelRoom *room, uint32_t part) {
    const double whole = room->community_strengths[level->communities[part]];
    const double strength = room->part_strengths[part];
    return room->part_cuts[part] >= strength * (whole - strength);
}

static void join_best_part(const Level *level, const LevelRoom *room, size_t thread,
                           uint32_t node) {
    Tally tally = room->tallies[thread];
    const Graph *graph = &level->graph;
    for (size_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
        const uint32_t other = graph->targets[edge];
        const bool inside = level->communities[other] == level->communities[node];
        tally_add(&tally, room->parts[inside ? other : node], graph->weights[edge] * (float)inside);
    }

    uint32_t best = node;
    double highest = 0;
    for (size_t index = 0; index < tally.count; index++) {
        const uint32_t part = tally.sets[index];
        const double gain =
            tally.weights[part] - level->strengths[node] * room->part_strengths[part];
        if (gain > highest && is_well_connected(level, room, part)) {
            best = part;
            highest = gain;
        }
    }
    if (best != node) {
        room->parts[node] = best;
        room->part_strengths[best] += level->strengths[node];
        room->part_cuts[best] += room->part_cuts[node] - 2 * tally.weights[best];
        room->is_waiting[best] = false;
    }
    tally_clear(&tally);
}

static Status refine_community(const Refinement *job, size_t community, Task *task) {
    const Level *level = job->level;
    const LevelRoom *room = job->room;
    uint32_t *nodes = room->order + job->starts[community];
    const size_t count = job->starts[community + 1] - job->starts[community];
    for (size_t next = 0; next < count; next++) {
        make_singleton(level, room, nodes[next]);
    }

    Random random = random_stream(job->seed, community);
    random_shuffle(&random, nodes, count);
    for (size_t next = 0; next < count; next++) {
        if (next % LEVEL_BLOCK_NODES == 0) {
            TRY(task_check(task));
        }
        if (next + 8 < count) {
            level_prefetch(&level->graph, nodes[next + 4], nodes[next + 8]);
        }
        if (room->is_waiting[nodes[next]] && is_well_connected(level, room, nodes[next])) {
            join_best_part(level, room, task->worker, nodes[next]);
        }
    }
    return STATUS_OK;
}

static Status refine_range(void *context, size_t begin, size_t end, Task *task) {
    for (size_t community = begin; community < end; community++) {
        TRY(refine_community(context, community, task));
    }
    return STATUS_OK;
}

Status level_refine(const Level *level, size_t communities, const LevelRoom *room, Random *random,
                    Task *task) {
    level_sum_communities(level, room);
    memset(room->spare, 0, (communities + 2) * sizeof *room->spare);
    sort_into_buckets(level->communities, NULL, level->graph.points, communities, room->spare,
                      room->order);
    return parallel_blocks(task, communities, size_blocks(communities, MOST_BLOCKS), refine_range,
                           &(Refinement){level, room, room->spare, random_bits(random)});
}
