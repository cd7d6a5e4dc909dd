#include "iteration.h"

#include "base/sort.h"

#include <math.h>
#include <string.h>

enum {
    NODES_PER_CHECK = 1024,
};

/* A move must gain this share of the node's edges, lest rounding send it back and forth. */
static const double least_gain = 1e-10;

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

struct Iteration {
    Level finest;
    Level coarser[2];  /* each is built from the other */
    uint32_t *node_of; /* by point: its node on the present level */
    Tally tally;

    /* By node. */
    uint32_t *order;
    uint32_t *parts;
    bool *is_waiting;

    /* By community or part. */
    double *community_strengths;
    double *part_strengths;
    double *part_cuts; /* the weight between a part and the rest of its community */
    uint32_t *sizes;
    uint32_t *spare;
};

static Level level_create(size_t points, size_t edges, Arena *arena) {
    return (Level){
        .graph = {points, ARENA_ARRAY(arena, size_t, points + 1),
                  ARENA_ARRAY(arena, uint32_t, edges), ARENA_ARRAY(arena, float, edges)},
        .strengths = ARENA_ARRAY(arena, double, points),
        .communities = ARENA_ARRAY(arena, uint32_t, points),
    };
}

static void find_strengths(const Graph *graph, double resolution, double *strengths) {
    double total = 0;
    for (size_t point = 0; point < graph->points; point++) {
        for (size_t edge = graph->starts[point]; edge < graph->starts[point + 1]; edge++) {
            strengths[point] += (double)graph->weights[edge];
        }
        total += strengths[point];
    }
    const double factor = total > 0 ? sqrt(resolution / total) : 0;
    for (size_t point = 0; point < graph->points; point++) {
        strengths[point] *= factor;
    }
}

Status iteration_create(const Graph *graph, double resolution, Arena *arena, Iteration **iteration,
                        Error *error) {
    const size_t points = graph->points;
    const size_t edges = graph->starts[points];
    const Iteration made = {
        .finest = {*graph, ARENA_ARRAY(arena, double, points),
                   ARENA_ARRAY(arena, uint32_t, points)},
        .coarser = {level_create(points, edges, arena), level_create(points, edges, arena)},
        .node_of = ARENA_ARRAY(arena, uint32_t, points),
        .tally = {ARENA_ARRAY(arena, double, points), ARENA_ARRAY(arena, uint32_t, points + 1)},
        .order = ARENA_ARRAY(arena, uint32_t, points),
        .parts = ARENA_ARRAY(arena, uint32_t, points),
        .is_waiting = ARENA_ARRAY(arena, bool, points),
        .community_strengths = ARENA_ARRAY(arena, double, points),
        .part_strengths = ARENA_ARRAY(arena, double, points),
        .part_cuts = ARENA_ARRAY(arena, double, points),
        .sizes = ARENA_ARRAY(arena, uint32_t, points),
        .spare = ARENA_ARRAY(arena, uint32_t, points + 2),
    };
    *iteration = ARENA_COPY(arena, Iteration, &made, 1);
    TRY(arena_check(arena, error));

    find_strengths(graph, resolution, made.finest.strengths);
    return STATUS_OK;
}

static void tally_edges(Tally *tally, const Graph *graph, size_t node, const uint32_t *set_of) {
    size_t count = tally->count;
    for (size_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
        const uint32_t set = set_of[graph->targets[edge]];
        const double before = tally->weights[set];
        tally->weights[set] = before + (double)graph->weights[edge];
        tally->sets[count] = set;
        count += (size_t)((before == 0) & (graph->weights[edge] > 0));
    }
    tally->count = count;
}

static void tally_clear(Tally *tally) {
    for (size_t index = 0; index < tally->count; index++) {
        tally->weights[tally->sets[index]] = 0;
    }
    tally->count = 0;
}

static Status check_now_and_then(size_t step, Task *task) {
    return step % NODES_PER_CHECK == 0 ? task_check(task) : STATUS_OK;
}

/* Numbers the sets from 0 without gaps, and counts them. */
static size_t renumber(uint32_t *set_of, size_t nodes, uint32_t *numbers) {
    uint32_t count = 0;
    memset(numbers, 0, nodes * sizeof *numbers);
    for (size_t node = 0; node < nodes; node++) {
        uint32_t *number = &numbers[set_of[node]];
        *number = *number ?: ++count;
        set_of[node] = *number - 1;
    }
    return count;
}

static void sum_communities(const Iteration *work, const Level *level) {
    const size_t nodes = level->graph.points;
    memset(work->community_strengths, 0, nodes * sizeof(double));
    memset(work->sizes, 0, nodes * sizeof(uint32_t));
    for (size_t node = 0; node < nodes; node++) {
        work->community_strengths[level->communities[node]] += level->strengths[node];
        work->sizes[level->communities[node]]++;
    }
}

/* ---- Local moving */

/* For a node that has been taken out of its community. `empty` is one without nodes. */
static uint32_t best_community(Iteration *work, const Level *level, size_t node, uint32_t empty) {
    Tally *tally = &work->tally;
    tally_edges(tally, &level->graph, node, level->communities);

    const double strength = level->strengths[node];
    uint32_t best = empty;
    double highest = 0;
    double degree = 0;
    for (size_t index = 0; index < tally->count; index++) {
        const uint32_t other = tally->sets[index];
        const double gain = tally->weights[other] - strength * work->community_strengths[other];
        best = gain > highest ? other : best;
        highest = gain > highest ? gain : highest;
        degree += tally->weights[other];
    }

    const uint32_t own = level->communities[node];
    const double staying = tally->weights[own] - strength * work->community_strengths[own];
    tally_clear(tally);
    return highest > staying + least_gain * degree ? best : own;
}

/* The queue is a ring in `order`. Returns its new end. */
static size_t queue_neighbours(const Iteration *work, const Level *level, size_t node, size_t end) {
    const Graph *graph = &level->graph;
    for (size_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
        const uint32_t other = graph->targets[edge];
        if (!work->is_waiting[other] && level->communities[other] != level->communities[node]) {
            work->is_waiting[other] = true;
            work->order[end++ % graph->points] = other;
        }
    }
    return end;
}

static Status move_nodes(Iteration *work, const Level *level, Random *random, Task *task) {
    const size_t nodes = level->graph.points;
    uint32_t *empty = work->spare;
    size_t empty_count = 0;
    sum_communities(work, level);
    random_permutation(random, work->order, nodes);
    for (uint32_t index = 0; index < nodes; index++) {
        work->is_waiting[index] = true;
        empty[empty_count] = index;
        empty_count += work->sizes[index] == 0;
    }

    for (size_t next = 0, end = nodes; next < end; next++) {
        TRY(check_now_and_then(next, task));
        const uint32_t node = work->order[next % nodes];
        const uint32_t own = level->communities[node];
        work->is_waiting[node] = false;
        work->community_strengths[own] -= level->strengths[node];
        if (--work->sizes[own] == 0) {
            work->community_strengths[own] = 0;
            empty[empty_count++] = own;
        }

        const uint32_t best = best_community(work, level, node, empty[empty_count - 1]);
        level->communities[node] = best;
        work->community_strengths[best] += level->strengths[node];
        empty_count -= work->sizes[best]++ == 0;
        end = best == own ? end : queue_neighbours(work, level, node, end);
    }
    return STATUS_OK;
}

/* ---- Refinement */

static void make_singletons(const Iteration *work, const Level *level) {
    const Graph *graph = &level->graph;
    for (uint32_t node = 0; node < graph->points; node++) {
        double cut = 0;
        for (size_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
            const bool inside =
                level->communities[graph->targets[edge]] == level->communities[node];
            cut += (double)(graph->weights[edge] * (float)inside);
        }
        work->parts[node] = node;
        work->part_cuts[node] = cut;
        work->part_strengths[node] = level->strengths[node];
        work->is_waiting[node] = true;
    }
}

/* A part goes by the number of its first node, which never leaves it. */
static bool is_well_connected(const Iteration *work, const Level *level, uint32_t part) {
    const double whole = work->community_strengths[level->communities[part]];
    const double strength = work->part_strengths[part];
    return work->part_cuts[part] >= strength * (whole - strength);
}

static void join_best_part(Iteration *work, const Level *level, uint32_t node) {
    Tally *tally = &work->tally;
    tally_edges(tally, &level->graph, node, work->parts);

    uint32_t best = node;
    double highest = 0;
    for (size_t index = 0; index < tally->count; index++) {
        const uint32_t part = tally->sets[index];
        const double gain =
            tally->weights[part] - level->strengths[node] * work->part_strengths[part];
        if (gain > highest && level->communities[part] == level->communities[node] &&
            is_well_connected(work, level, part)) {
            best = part;
            highest = gain;
        }
    }
    if (best != node) {
        work->parts[node] = best;
        work->part_strengths[best] += level->strengths[node];
        work->part_cuts[best] += work->part_cuts[node] - 2 * tally->weights[best];
        work->is_waiting[best] = false;
    }
    tally_clear(tally);
}

static Status refine(Iteration *work, const Level *level, Random *random, Task *task) {
    sum_communities(work, level);
    make_singletons(work, level);
    random_permutation(random, work->order, level->graph.points);
    for (size_t next = 0; next < level->graph.points; next++) {
        TRY(check_now_and_then(next, task));
        const uint32_t node = work->order[next];
        if (work->is_waiting[node] && is_well_connected(work, level, node)) {
            join_best_part(work, level, node);
        }
    }
    return STATUS_OK;
}

/* ---- Aggregation */

/* Edges within a part are left out, since they go wherever it goes. */
static void write_edges(Tally *tally, size_t part, const Graph *graph) {
    size_t edge = graph->starts[part];
    for (size_t index = 0; index < tally->count; index++) {
        const uint32_t other = tally->sets[index];
        if (other != part) {
            graph->targets[edge] = other;
            graph->weights[edge++] = (float)tally->weights[other];
        }
    }
    graph->starts[part + 1] = edge;
    tally_clear(tally);
}

static Status aggregate(Iteration *work, const Level *level, size_t parts, Level *coarser,
                        Task *task) {
    uint32_t *starts = work->spare;
    memset(starts, 0, (parts + 2) * sizeof *starts);
    sort_into_buckets(work->parts, NULL, level->graph.points, parts, starts, work->order);

    coarser->graph.points = parts;
    for (size_t part = 0; part < parts; part++) {
        TRY(task_check(task));
        coarser->strengths[part] = 0;
        coarser->communities[part] = level->communities[work->order[starts[part]]];
        for (size_t place = starts[part]; place < starts[part + 1]; place++) {
            tally_edges(&work->tally, &level->graph, work->order[place], work->parts);
            coarser->strengths[part] += level->strengths[work->order[place]];
        }
        write_edges(&work->tally, part, &coarser->graph);
    }

    for (size_t point = 0; point < work->finest.graph.points; point++) {
        work->node_of[point] = work->parts[work->node_of[point]];
    }
    return STATUS_OK;
}

Status iteration_run(Iteration *iteration, Random *random, uint32_t *communities, Task *task) {
    const Level *level = &iteration->finest;
    const size_t points = level->graph.points;
    for (uint32_t point = 0; point < points; point++) {
        level->communities[point] = communities[point];
        iteration->node_of[point] = point;
    }

    for (size_t depth = 0;; depth++) {
        const size_t nodes = level->graph.points;
        TRY(move_nodes(iteration, level, random, task));
        renumber(level->communities, nodes, iteration->spare);
        TRY(refine(iteration, level, random, task));
        const size_t parts = renumber(iteration->parts, nodes, iteration->spare);
        if (parts == nodes) {
            break;
        }
        TRY(aggregate(iteration, level, parts, &iteration->coarser[depth % 2], task));
        level = &iteration->coarser[depth % 2];
    }

    for (size_t point = 0; point < points; point++) {
        communities[point] = level->communities[iteration->node_of[point]];
    }
    return STATUS_OK;
}
