/* Boruvka's minimum spanning tree: in each round every component takes its lightest edge out.
 *
 * Most such edges are found in short neighbour lists. A point searches the tree only when its list
 * cannot rule out a lighter one than its component already has. Edges are totally ordered, so the
 * tree is unique, whichever thread tightens a component's bound first. */
#include "../sets.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort_threaded.h"
#include "links.h"

enum {
    SHORTEST_LIST = 6,
    LONGEST_LIST = 32,
    BLOCK_POINTS = 8192,
};

/* Both are surrogates: the weight is mutual reachability, and the length decides between equal
 * ones. */
typedef struct Heft {
    double weight;
    double length;
} Heft;

typedef struct Edge {
    Heft heft;
    uint32_t low;
    uint32_t high;
} Edge;

static const Edge no_edge = {{(double)INFINITY, (double)INFINITY}, 0, 0};

typedef struct Forest {
    UniquePoints *unique;
    size_t listed;
    uint32_t *neighbours;
    double *lengths;
    double *cores;

    /* By point. */
    uint32_t *parents;
    int32_t *components;
    Edge *known;  /* its lightest known edge out of its component */
    Heft *floors; /* no edge out that is missing from its list is lighter */

    /* By component. */
    Edge *lightest;
    _Atomic double *bounds;
    uint32_t *sizes;
    int32_t largest; /* need not search: the others will reach it */

    Edge *edges;
    size_t edge_count;
} Forest;

static double larger(double first, double second) {
    return first > second ? first : second;
}

static bool heft_below(Heft first, Heft second) {
    return first.weight < second.weight ||
           (first.weight == second.weight && first.length < second.length);
}

static inline bool edge_below(const Edge *first, const Edge *second) {
    if (first->heft.weight != second->heft.weight || first->heft.length != second->heft.length) {
        return heft_below(first->heft, second->heft);
    }
    return first->low != second->low ? first->low < second->low : first->high < second->high;
}

static Edge edge_between(const Forest *forest, size_t first, size_t second, double length) {
    const double weight = larger(length, larger(forest->cores[first], forest->cores[second]));
    return (Edge){
        {weight, length}, (uint32_t)size_min(first, second), (uint32_t)size_max(first, second)};
}

/* The lightest edge in a point's list that leaves its component. Which that is cannot be foreseen,
 * so the first pass has no branch; the second seldom finds more than one. */
static Edge consult_list(const Forest *forest, size_t point) {
    const uint32_t *others = forest->neighbours + point * forest->listed;
    const double *lengths = forest->lengths + point * forest->listed;
    static const double barred[] = {0, (double)INFINITY};
    double least = (double)INFINITY;
    size_t first = 0;
    for (size_t rank = 0; rank < forest->listed; rank++) {
        const bool inside = forest->components[others[rank]] == forest->components[point];
        const double weight =
            larger(larger(lengths[rank], forest->cores[point]), forest->cores[others[rank]]) +
            barred[inside];
        first += (rank - first) * (weight < least);
        least = weight < least ? weight : least;
    }
    if (isinf(least)) {
        return no_edge;
    }

    Edge best = edge_between(forest, point, others[first], lengths[first]);
    for (size_t rank = first + 1; rank < forest->listed && lengths[rank] == lengths[first];
         rank++) {
        const Edge edge = edge_between(forest, point, others[rank], lengths[rank]);
        if (forest->components[others[rank]] != forest->components[point] &&
            edge_below(&edge, &best)) {
            best = edge;
        }
    }
    return best;
}

static Status start_points(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Forest *forest = context;
    for (size_t point = begin; point < end; point++) {
        const double last = forest->lengths[(point + 1) * forest->listed - 1];
        forest->floors[point] = (Heft){larger(last, forest->cores[point]), last};
        forest->known[point] = (Edge){0}; /* a loop, which the first round replaces */
    }
    return STATUS_OK;
}

static Status list_neighbours(Forest *forest, size_t min_samples, Task *task) {
    const UniquePoints *unique = forest->unique;
    const size_t listed = forest->listed;
    UniquePoints with_lists = *unique;
    with_lists.lists = (Neighbours){unique->count, listed, forest->neighbours, forest->lengths};
    TRY(unique_points_neighbours(unique, &with_lists.lists, task));
    TRY(unique_points_core_surrogates(&with_lists, min_samples, NULL, unique->count, forest->cores,
                                      task));
    return parallel_blocks(task, listed > 0 ? unique->count : 0, BLOCK_POINTS, start_points,
                           forest);
}

static Status consult_lists(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Forest *forest = context;
    for (size_t point = begin; point < end; point++) {
        Edge *known = &forest->known[point];
        if (!isinf(known->heft.weight) &&
            forest->components[known->low] == forest->components[known->high]) {
            *known = consult_list(forest, point);
        }
    }
    return STATUS_OK;
}

static void name_components(Forest *forest) {
    const size_t count = forest->unique->count;
    sets_flatten(forest->parents, count);
    forest->largest = 0;

    for (size_t point = 0; point < count; point++) {
        const uint32_t root = forest->parents[point];
        if (root == point) {
            forest->lightest[root] = no_edge;
            atomic_store_explicit(&forest->bounds[root], (double)INFINITY, memory_order_relaxed);
            forest->sizes[root] = 0;
        }
        forest->components[point] = (int32_t)root;
        if (++forest->sizes[root] > forest->sizes[forest->largest]) {
            forest->largest = (int32_t)root;
        }
    }
    kdtree_set_groups(&forest->unique->tree, forest->components);
}

static void gather_lightest(const Forest *forest) {
    for (size_t point = 0; point < forest->unique->count; point++) {
        const int32_t component = forest->components[point];
        const Edge *known = &forest->known[point];
        if (known->heft.weight <= forest->lightest[component].heft.weight &&
            edge_below(known, &forest->lightest[component])) {
            forest->lightest[component] = *known;
            atomic_store_explicit(&forest->bounds[component], known->heft.weight,
                                  memory_order_relaxed);
        }
    }
}

/* How long an edge from the query's point can be and still beat the best so far. */
static double reach(const Forest *forest, const KdQuery *query) {
    const Edge *best = query->state;
    const double shared = forest->bounds[query->group];
    const double core = forest->cores[query->item];
    return shared < core ? -1 : best->heft.weight == core ? best->heft.length : shared;
}

static bool start_search(void *context, KdQuery *query) {
    const Forest *forest = context;
    const int32_t component = forest->components[query->item];
    const Heft floor = forest->floors[query->item];
    if (component == forest->largest || floor.weight > forest->bounds[component] ||
        heft_below(forest->lightest[component].heft, floor)) {
        return false;
    }
    *(Edge *)query->state = forest->lightest[component];
    query->row = kdtree_row(&forest->unique->tree, query->item);
    query->group = component;
    query->bound = reach(forest, query);
    return true;
}

static void visit_point(void *context, KdQuery *query, size_t position, double surrogate) {
    const Forest *forest = context;
    const Edge edge = edge_between(forest, query->item, position, surrogate);
    if (edge_below(&edge, query->state)) {
        *(Edge *)query->state = edge;
        if (edge_below(&edge, &forest->known[query->item])) {
            forest->known[query->item] = edge;
        }

        double shared = forest->bounds[query->group];
        while (edge.heft.weight < shared &&
               !atomic_compare_exchange_weak(&forest->bounds[query->group], &shared,
                                             edge.heft.weight)) {
        }
    }
    query->bound = reach(forest, query);
}

static void finish_search(void *context, KdQuery *query) {
    const Forest *forest = context;
    const Edge *best = query->state;
    const double shared = forest->bounds[query->group];
    const Heft proven = shared < best->heft.weight ? (Heft){shared, 0} : best->heft;
    if (heft_below(forest->floors[query->item], proven)) {
        forest->floors[query->item] = proven;
    }
}

static Status grow(Forest *forest, Task *task) {
    const size_t count = forest->unique->count;
    const KdJob job = {
        .items = count,
        .context = forest,
        .state_size = sizeof(Edge),
        .start = start_search,
        .visit = visit_point,
        .finish = finish_search,
    };

    name_components(forest);
    TRY(parallel_blocks(task, count, BLOCK_POINTS, consult_lists, forest));
    gather_lightest(forest);
    TRY(kdtree_search(&forest->unique->tree, &job, task));
    gather_lightest(forest);

    for (size_t point = 0; point < count; point++) {
        const Edge *edge = &forest->lightest[point];
        if (forest->components[point] == (int32_t)point && (int32_t)point != forest->largest &&
            sets_join(forest->parents, edge->low, edge->high)) {
            forest->edges[forest->edge_count++] = *edge;
        }
    }
    return task_progress(task, forest->edge_count, count);
}

static Status write_links(const Forest *forest, Link *links, Task *task) {
    SCRATCH(scratch);
    const Metric metric = forest->unique->tree.points.metric;
    double *lengths = ARENA_ARRAY(scratch, double, forest->edge_count);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, forest->edge_count);
    TRY(arena_check(scratch, &task->error));

    for (size_t index = 0; index < forest->edge_count; index++) {
        lengths[index] = forest->edges[index].heft.length;
    }
    TRY(sort_order_threaded(lengths, forest->edge_count, false, order, task));
    for (size_t index = 0; index < forest->edge_count; index++) {
        const Edge *edge = &forest->edges[order[index]];
        links[index] =
            (Link){edge->low, edge->high, metric_from_surrogate(metric, edge->heft.weight)};
    }
    return STATUS_OK;
}

Status links_spanning_tree(UniquePoints *unique, size_t min_samples, double *cores, Link *links,
                           Task *task) {
    SCRATCH(scratch);
    const size_t count = unique->count;
    const size_t wanted = min_samples - 1 <= LONGEST_LIST ? min_samples - 1 : 0;
    /* Where most pairs are measured, a long list costs little more, and spares later searches. */
    const Metric metric = unique->tree.points.metric;
    const size_t least = metric_is_general(metric) ? LONGEST_LIST
                         : neighbours_are_scanned(&unique->distinct.matrix, metric)
                             ? NEIGHBOURS_SHARED
                             : SHORTEST_LIST;
    const size_t listed = size_min(size_max(wanted, least), count - 1);
    Forest forest = {
        .unique = unique,
        .listed = listed,
        .neighbours = ARENA_ARRAY(scratch, uint32_t, count * listed),
        .lengths = ARENA_ARRAY(scratch, double, count *listed),
        .cores = ARENA_ARRAY(scratch, double, count),
        .parents = sets_create(scratch, count),
        .components = ARENA_ARRAY(scratch, int32_t, unique->tree.points.padded_rows),
        .known = ARENA_ARRAY(scratch, Edge, count),
        .floors = ARENA_ARRAY(scratch, Heft, count),
        .lightest = ARENA_ARRAY(scratch, Edge, count),
        .bounds = ARENA_ARRAY(scratch, _Atomic double, count),
        .sizes = ARENA_ARRAY(scratch, uint32_t, count),
        .edges = ARENA_ARRAY(scratch, Edge, count),
    };
    TRY(arena_check(scratch, &task->error));

    TRY(list_neighbours(&forest, min_samples, task));
    task_stage(task, "joining neighbours");
    while (forest.edge_count + 1 < count) {
        TRY(grow(&forest, task));
    }
    unique->tree.groups = NULL;

    for (size_t point = 0; point < count; point++) {
        cores[point] = metric_from_surrogate(metric, forest.cores[point]);
    }
    return write_links(&forest, links, task);
}
