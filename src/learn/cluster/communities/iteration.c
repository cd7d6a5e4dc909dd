#include "iteration.h"

#include "level.h"

#include <math.h>
#include <string.h>

struct Iteration {
    Level finest;
    Level coarser[2];  /* each is built from the other */
    uint32_t *node_of; /* by point: its node on the present level */
    LevelRoom room;
};

static Level level_create(size_t points, size_t edges, Arena *arena) {
    return (Level){
        .graph = {points, ARENA_ARRAY(arena, size_t, points + 1),
                  ARENA_ARRAY(arena, uint32_t, edges), ARENA_ARRAY(arena, float, edges)},
        .strengths = ARENA_ARRAY(arena, double, points),
        .communities = ARENA_ARRAY(arena, uint32_t, points),
    };
}

static LevelRoom room_create(size_t points, size_t threads, Arena *arena) {
    Tally *tallies = ARENA_ARRAY(arena, Tally, threads);
    const LevelRoom room = {
        .tallies = tallies,
        .order = ARENA_ARRAY(arena, uint32_t, points),
        .parts = ARENA_ARRAY(arena, uint32_t, points),
        .is_waiting = ARENA_ARRAY(arena, bool, points),
        .community_strengths = ARENA_ARRAY(arena, double, points),
        .part_strengths = ARENA_ARRAY(arena, double, points),
        .part_cuts = ARENA_ARRAY(arena, double, points),
        .sizes = ARENA_ARRAY(arena, uint32_t, points),
        .spare = ARENA_ARRAY(arena, uint32_t, points + 2),
        .block_starts = ARENA_ARRAY(arena, size_t, points + 1),
    };
    for (size_t thread = 0; thread < threads && tallies != NULL; thread++) {
        tallies[thread] = (Tally){.weights = ARENA_ARRAY(arena, double, points),
                                  .sets = ARENA_ARRAY(arena, uint32_t, points + 1)};
    }
    return room;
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
                        Task *task) {
    const size_t points = graph->points;
    const size_t edges = graph->starts[points];
    const Iteration made = {
        .finest = {*graph, ARENA_ARRAY(arena, double, points),
                   ARENA_ARRAY(arena, uint32_t, points)},
        .coarser = {level_create(points, edges, arena), level_create(points, edges, arena)},
        .node_of = ARENA_ARRAY(arena, uint32_t, points),
        .room = room_create(points, task->threads, arena),
    };
    *iteration = ARENA_COPY(arena, Iteration, &made, 1);
    TRY(arena_check(arena, &task->error));

    find_strengths(graph, resolution, made.finest.strengths);
    return STATUS_OK;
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

Status iteration_run(Iteration *iteration, Random *random, uint32_t *communities, Task *task) {
    const LevelRoom *room = &iteration->room;
    const Level *level = &iteration->finest;
    const size_t points = level->graph.points;
    for (uint32_t point = 0; point < points; point++) {
        level->communities[point] = communities[point];
        iteration->node_of[point] = point;
    }

    for (size_t depth = 0;; depth++) {
        const size_t nodes = level->graph.points;
        TRY(level_move_nodes(level, room, random, task));
        const size_t count = renumber(level->communities, nodes, room->spare);
        TRY(level_refine(level, count, room, random, task));
        const size_t parts = renumber(room->parts, nodes, room->spare);
        if (parts == nodes) {
            break;
        }
        TRY(level_aggregate(level, parts, room, &iteration->coarser[depth % 2], task));
        level = &iteration->coarser[depth % 2];
        for (size_t point = 0; point < points; point++) {
            iteration->node_of[point] = room->parts[iteration->node_of[point]];
        }
    }

    for (size_t point = 0; point < points; point++) {
        communities[point] = level->communities[iteration->node_of[point]];
    }
    return STATUS_OK;
}
