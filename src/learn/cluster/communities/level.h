/* What the three steps of a Leiden iteration (iteration.h) share. */
#pragma once

#include "base/random.h"
#include "learn/graph.h"

/* Strengths are scaled so that chance would link two sets of nodes by the product of theirs. */
typedef struct Level {
    Graph graph;
    double *strengths;
    uint32_t *communities;
} Level;

/* The weight of some edges, by the set that they lead to. */
typedef struct Tally {
    double *weights;
    uint32_t *sets; /* those with any */
    size_t count;
} Tally;

/* Room for any level of one graph. */
typedef struct LevelRoom {
    const Tally *tallies; /* by thread, and empty: each works on a copy */

    /* By node. */
    uint32_t *order;
    uint32_t *parts;
    bool *is_waiting;

    /* By community or part. */
    double *community_strengths;
    double *part_strengths;
    double *part_cuts; /* the weight between a part and the rest of its community */
    uint32_t *sizes;
    uint32_t *spare;      /* two more than the nodes */
    size_t *block_starts; /* of the edges of each block of parts */
} LevelRoom;

enum {
    LEVEL_BLOCK_NODES = 1024,
};

static inline void tally_add(Tally *tally, uint32_t set, float weight) {
    const double before = tally->weights[set];
    tally->weights[set] = before + (double)weight;
    tally->sets[tally->count] = set;
    tally->count += (size_t)((before == 0) & (weight > 0));
}

static inline void tally_edges(Tally *tally, const Graph *graph, size_t node,
                               const uint32_t *set_of) {
    for (size_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
        tally_add(tally, set_of[graph->targets[edge]], graph->weights[edge]);
    }
}

static inline void tally_clear(Tally *tally) {
    for (size_t index = 0; index < tally->count; index++) {
        tally->weights[tally->sets[index]] = 0;
    }
    tally->count = 0;
}

/* Nodes are visited in an order that the processor cannot foresee. */
static inline void level_prefetch(const Graph *graph, size_t soon, size_t later) {
    __builtin_prefetch(graph->starts + later);
    for (size_t edge = 0; edge < 32; edge += 16) {
        __builtin_prefetch(graph->targets + graph->starts[soon] + edge);
        __builtin_prefetch(graph->weights + graph->starts[soon] + edge);
    }
}

static inline void level_sum_communities(const Level *level, const LevelRoom *room) {
    const size_t nodes = level->graph.points;
    for (size_t community = 0; community < nodes; community++) {
        room->community_strengths[community] = 0;
        room->sizes[community] = 0;
    }
    for (size_t node = 0; node < nodes; node++) {
        room->community_strengths[level->communities[node]] += level->strengths[node];
        room->sizes[level->communities[node]]++;
    }
}

/* Moves nodes to other communities for as long as that raises the modularity. */
MUST_CHECK Status level_move_nodes(const Level *level, const LevelRoom *room, Random *random,
                                   Task *task);

/* Cuts each of so many communities into well connected `parts`, numbered by one of their nodes. */
MUST_CHECK Status level_refine(const Level *level, size_t communities, const LevelRoom *room,
                               Random *random, Task *task);

/* Makes each of so many `parts` a node of `coarser`, which has room for the level's edges. */
MUST_CHECK Status level_aggregate(const Level *level, size_t parts, const LevelRoom *room,
                                  Level *coarser, Task *task);
