/* Leiden's aggregation. Each block of parts writes its edges where those of its nodes would fit,
 * and the blocks are then closed up. */
#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "level.h"

#include <string.h>

enum {
    BLOCK_PARTS = 256,
};

typedef struct Aggregation {
    const Level *level;
    const LevelRoom *room;
    const uint32_t *starts; /* of each part in the room's `order` */
    const Level *coarser;
} Aggregation;

/* Edges within a part are left out, since they go wherever it goes. Returns their end. */
static size_t write_edges(Tally *tally, size_t part, const Graph *graph, size_t edge) {
    for (size_t index = 0; index < tally->count; index++) {
        const uint32_t other = tally->sets[index];
        if (other != part) {
            graph->targets[edge] = other;
            graph->weights[edge++] = (float)tally->weights[other];
        }
    }
    tally_clear(tally);
    return edge;
}

static Status merge_range(void *context, size_t begin, size_t end, Task *task) {
    const Aggregation *job = context;
    const Level *level = job->level;
    const Level *coarser = job->coarser;
    const uint32_t *order = job->room->order;
    Tally tally = job->room->tallies[task->worker];

    size_t edge = job->room->block_starts[begin / BLOCK_PARTS];
    for (size_t part = begin; part < end; part++) {
        coarser->strengths[part] = 0;
        coarser->communities[part] = level->communities[order[job->starts[part]]];
        for (size_t place = job->starts[part]; place < job->starts[part + 1]; place++) {
            if (place + 8 < level->graph.points) {
                level_prefetch(&level->graph, order[place + 4], order[place + 8]);
            }
            tally_edges(&tally, &level->graph, order[place], job->room->parts);
            coarser->strengths[part] += level->strengths[order[place]];
        }
        edge = write_edges(&tally, part, &coarser->graph, edge);
        coarser->graph.starts[part + 1] = edge;
    }
    return STATUS_OK;
}

static void place_blocks(const Level *level, size_t parts, const LevelRoom *room) {
    const size_t blocks = size_blocks(parts, BLOCK_PARTS);
    const size_t *starts = level->graph.starts;
    memset(room->block_starts, 0, (blocks + 1) * sizeof *room->block_starts);
    for (size_t node = 0; node < level->graph.points; node++) {
        room->block_starts[room->parts[node] / BLOCK_PARTS + 1] += starts[node + 1] - starts[node];
    }
    for (size_t block = 0; block < blocks; block++) {
        room->block_starts[block + 1] += room->block_starts[block];
    }
}

static void close_up(const Graph *graph, const size_t *block_starts) {
    for (size_t first = 0; first < graph->points; first += BLOCK_PARTS) {
        const size_t end = size_min(first + BLOCK_PARTS, graph->points);
        const size_t from = block_starts[first / BLOCK_PARTS];
        const size_t to = graph->starts[first];
        const size_t count = graph->starts[end] - from;
        memmove(graph->targets + to, graph->targets + from, count * sizeof *graph->targets);
        memmove(graph->weights + to, graph->weights + from, count * sizeof *graph->weights);
        for (size_t part = first; part < end; part++) {
            graph->starts[part + 1] -= from - to;
        }
    }
}

Status level_aggregate(const Level *level, size_t parts, const LevelRoom *room, Level *coarser,
                       Task *task) {
    memset(room->spare, 0, (parts + 2) * sizeof *room->spare);
    sort_into_buckets(room->parts, NULL, level->graph.points, parts, room->spare, room->order);
    place_blocks(level, parts, room);

    coarser->graph.points = parts;
    TRY(parallel_blocks(task, parts, BLOCK_PARTS, merge_range,
                        &(Aggregation){level, room, room->spare, coarser}));
    close_up(&coarser->graph, room->block_starts);
    return STATUS_OK;
}
