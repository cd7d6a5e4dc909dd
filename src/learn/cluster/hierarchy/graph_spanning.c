/* Kruskal's minimum spanning tree on an approximate graph of neighbours, with bridges between its
 * pieces. */
#include "../sets.h"
#include "base/sort_threaded.h"
#include "bridges.h"

#include <string.h>

enum {
    MOST_LARGE_PIECES = 256,
};

typedef struct Edges {
    Link *links; /* with surrogate distances as their heights */
    size_t count;
} Edges;

static Status sort_by(Edges *edges, const double *cores, Task *task) {
    SCRATCH(scratch);
    double *keys = ARENA_ARRAY(scratch, double, edges->count);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, edges->count);
    const Link *unsorted = ARENA_COPY(scratch, Link, edges->links, edges->count);
    TRY(arena_check(scratch, &task->error));

    for (size_t index = 0; index < edges->count; index++) {
        keys[index] =
            cores != NULL ? link_reachability(&unsorted[index], cores) : unsorted[index].height;
    }
    TRY(sort_order_threaded(keys, edges->count, false, order, task));
    for (size_t index = 0; index < edges->count; index++) {
        edges->links[index] = unsorted[order[index]];
    }
    return task_check(task);
}

/* Keeps the minimum spanning forest, from its lightest edge up. Of equally heavy edges the shorter
 * is preferred, since the second sort is stable. */
static Status keep_forest(Edges *edges, size_t points, const double *cores, Task *task) {
    SCRATCH(scratch);
    uint32_t *parents = sets_create(scratch, points);
    TRY(arena_check(scratch, &task->error));
    TRY(sort_by(edges, NULL, task));
    TRY(sort_by(edges, cores, task));

    size_t kept = 0;
    for (size_t index = 0; index < edges->count; index++) {
        const Link edge = edges->links[index];
        edges->links[kept] = edge;
        kept += sets_join(parents, edge.first, edge.second);
    }
    edges->count = kept;
    return task_check(task);
}

/* The forest's trees, cut wherever two large parts would join. */
static Status find_pieces(const Edges *forest, size_t points, uint32_t *pieces, size_t *count,
                          Error *error) {
    SCRATCH(scratch);
    uint32_t *parents = sets_create(scratch, points);
    uint32_t *others = ARENA_ARRAY(scratch, uint32_t, points); /* in a root's set */
    TRY(arena_check(scratch, error));

    const size_t large = points / MOST_LARGE_PIECES;
    for (const Link *edge = forest->links; edge < forest->links + forest->count; edge++) {
        const uint32_t one = sets_find(parents, edge->first);
        const uint32_t other = sets_find(parents, edge->second);
        if (others[one] < large || others[other] < large) {
            sets_join(parents, one, other);
            others[parents[one]] = others[one] + others[other] + 1;
        }
    }
    sets_flatten(parents, points);
    *count = 0;
    for (size_t point = 0; point < points; point++) {
        pieces[point] = parents[point] == point ? (uint32_t)(*count)++ : pieces[parents[point]];
    }
    return STATUS_OK;
}

/* The edges have room for the bridges, since a piece has at least as many points as a list. */
static Status add_bridges(const Points *points, const double *cores, Edges *forest, Task *task) {
    SCRATCH(scratch);
    uint32_t *pieces = ARENA_ARRAY(scratch, uint32_t, points->rows);
    size_t piece_count;
    TRY(arena_check(scratch, &task->error));
    TRY(find_pieces(forest, points->rows, pieces, &piece_count, &task->error));
    if (piece_count == 1) {
        return STATUS_OK;
    }

    Edges bridges;
    TRY(bridges_build(points, cores, pieces, piece_count, scratch, &bridges.links, &bridges.count,
                      task));
    memcpy(forest->links + forest->count, bridges.links, bridges.count * sizeof *bridges.links);
    forest->count += bridges.count;
    return keep_forest(forest, points->rows, cores, task);
}

Status links_spanning_graph(const UniquePoints *unique, size_t min_samples, double *cores,
                            Link *links, Task *task) {
    SCRATCH(scratch);
    const Neighbours *lists = &unique->lists;
    const Metric metric = unique->tree.points.metric;
    Edges edges = {ARENA_ARRAY(scratch, Link, lists->rows * lists->k)};
    TRY(arena_check(scratch, &task->error));
    TRY(unique_points_core_surrogates(unique, min_samples, NULL, unique->count, cores, task));

    task_stage(task, "joining neighbours");
    for (size_t place = 0; place < lists->rows * lists->k; place++) {
        edges.links[edges.count++] =
            (Link){(uint32_t)(place / lists->k), lists->indices[place], lists->distances[place]};
    }
    TRY(keep_forest(&edges, unique->count, cores, task));
    TRY(add_bridges(&unique->tree.points, cores, &edges, task));
    TRY(sort_by(&edges, NULL, task));

    for (size_t index = 0; index < edges.count; index++) {
        links[index] = edges.links[index];
        links[index].height =
            metric_from_surrogate(metric, link_reachability(&links[index], cores));
    }
    for (size_t point = 0; point < unique->count; point++) {
        cores[point] = metric_from_surrogate(metric, cores[point]);
    }
    return STATUS_OK;
}
