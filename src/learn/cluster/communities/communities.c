/* The only file that knows libigraph. Its handlers, its random numbers and its list of things to
 * free are global, so one lock guards them all.
 *
 * The library calls libm's exp, and on arm64 it is compiled with fused multiply-adds. Neither may
 * change a bit. So the refinement is made greedy, as leidenalg's is, which leaves exp only 0 and
 * overflow; and the resolution goes into the node weights, so that every product that could be
 * fused is one by 1.
 *
 * libigraph runs on one thread, and at 350,000 rows it can take half a second to wind down after
 * a cancel. */
#include "learn/cluster/communities.h"

#include "base/macros.h"
#include "base/random.h"

#include <float.h>
#include <igraph/igraph.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <string.h>

/* Node weights are multiples of this, so that a community's total does not drift as nodes come and
 * go. */
static const double weight_step = 0x1p-30;

typedef struct Search {
    const Graph *graph;
    const CommunityOptions *options;
    Task *task;
    igraph_vector_int_t ends; /* these three are views of an arena */
    igraph_vector_t edge_weights;
    igraph_vector_t node_weights;
    igraph_t network;
    igraph_vector_int_t membership;
    int32_t *labels; /* of the present start */
    jmp_buf escape;
} Search;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Search *running;

Status communities_modularity(const Graph *graph, const int32_t *labels, double resolution,
                              double *modularity, Error *error) {
    SCRATCH(scratch);
    double *degrees = ARENA_ARRAY(scratch, double, graph->points + 1);
    TRY(arena_check(scratch, error));

    double within = 0;
    for (size_t point = 0; point < graph->points; point++) {
        for (size_t edge = graph->starts[point]; edge < graph->starts[point + 1]; edge++) {
            const double weight = (double)graph->weights[edge];
            degrees[labels[point]] += weight;
            within += labels[graph->targets[edge]] == labels[point] ? weight : 0;
        }
    }
    double total = 0;
    double squares = 0;
    for (size_t label = 0; label <= graph->points; label++) {
        total += degrees[label];
        squares += degrees[label] * degrees[label];
    }
    *modularity = total > 0 ? (within - resolution * squares / total) / total : (double)NAN;
    return STATUS_OK;
}

static Status lay_out(Search *search, Arena *arena) {
    const Graph *graph = search->graph;
    const size_t listed = graph->starts[graph->points];
    igraph_integer_t *ends = ARENA_ARRAY(arena, igraph_integer_t, listed);
    double *edge_weights = ARENA_ARRAY(arena, double, listed / 2);
    double *node_weights = ARENA_ARRAY(arena, double, graph->points);
    search->labels = ARENA_ARRAY(arena, int32_t, graph->points);
    TRY(arena_check(arena, &search->task->error));

    size_t edges = 0;
    double total = 0;
    for (size_t point = 0; point < graph->points; point++) {
        for (size_t edge = graph->starts[point]; edge < graph->starts[point + 1]; edge++) {
            node_weights[point] += (double)graph->weights[edge];
            if (graph->targets[edge] < point) {
                ends[2 * edges] = (igraph_integer_t)point;
                ends[2 * edges + 1] = graph->targets[edge];
                edge_weights[edges++] = (double)graph->weights[edge];
            }
        }
        total += node_weights[point];
    }
    const double factor = sqrt(search->options->resolution / total);
    for (size_t point = 0; point < graph->points; point++) {
        node_weights[point] = round(node_weights[point] * factor / weight_step) * weight_step;
    }

    igraph_vector_int_view(&search->ends, ends, (igraph_integer_t)(2 * edges));
    igraph_vector_view(&search->edge_weights, edge_weights, (igraph_integer_t)edges);
    igraph_vector_view(&search->node_weights, node_weights, (igraph_integer_t)graph->points);
    return STATUS_OK;
}

static igraph_error_t interruption(void) {
    return task_check(running->task) == STATUS_OK ? IGRAPH_SUCCESS : IGRAPH_INTERRUPTED;
}

/* Version 0.10.2 builds each coarser graph in a place that is already due to be freed on failure,
 * and so frees part of it twice if memory runs out. The linker's --wrap has it built elsewhere
 * first. By then that version has also dropped the edges from its list of things to free; freeing a
 * vector twice is harmless. */
__typeof__(igraph_create) create_in_place __asm__("__real_igraph_create");
igraph_error_t create_aside(igraph_t *graph, igraph_vector_int_t *ends, igraph_integer_t points,
                            igraph_bool_t directed) __asm__("__wrap_igraph_create");

igraph_error_t create_aside(igraph_t *graph, igraph_vector_int_t *ends, igraph_integer_t points,
                            igraph_bool_t directed) {
    igraph_t made;
    const igraph_error_t code = interruption() ?: create_in_place(&made, ends, points, directed);
    if (code == IGRAPH_SUCCESS) {
        *graph = made;
    } else {
        igraph_vector_int_destroy(ends);
    }
    return code;
}

/* Its refinement, the longest step, never asks whether to stop, but shuffles each community. */
__typeof__(igraph_vector_int_shuffle) shuffle __asm__("__real_igraph_vector_int_shuffle");
__typeof__(igraph_vector_int_shuffle) shuffle_or_stop __asm__("__wrap_igraph_vector_int_shuffle");

igraph_error_t shuffle_or_stop(igraph_vector_int_t *vector) {
    return interruption() ?: shuffle(vector);
}

/* The library returns at once from the function that asks, without freeing what that holds. */
static igraph_error_t check_for_cancel(UNUSED void *data) {
    if (interruption() == IGRAPH_SUCCESS) {
        return IGRAPH_SUCCESS;
    }
    IGRAPH_FINALLY_FREE();
    return IGRAPH_INTERRUPTED;
}

/* This handler must not return, and the library's own aborts. */
static void escape_from_fault(const char *reason, UNUSED const char *file, UNUSED int line) {
    IGRAPH_FINALLY_FREE();
    error_set(&running->task->error,
              "The igraph library stopped with the fault \"%s\". Try another seed or method.",
              reason);
    longjmp(running->escape, 1);
}

static Status check(igraph_error_t code, Task *task) {
    if (code == IGRAPH_SUCCESS) {
        return STATUS_OK;
    }
    if (code == IGRAPH_INTERRUPTED) {
        error_set(&task->error, TASK_CANCELLED);
        return STATUS_CANCELLED;
    }
    return FAIL(&task->error, "The search for communities failed: %s. Keep fewer rows with filter.",
                igraph_strerror(code));
}

/* Passes are counted here, since version 0.10.2 stops its own at the first that changes anything.
 */
static Status climb(Search *search, double *modularity) {
    Task *task = search->task;
    *modularity = -(double)INFINITY;
    for (bool goes_on = false;; goes_on = true) {
        TRY(check(igraph_community_leiden(&search->network, &search->edge_weights,
                                          &search->node_weights, 1, DBL_MIN, goes_on, 1,
                                          &search->membership, NULL, NULL),
                  task));
        for (size_t point = 0; point < search->graph->points; point++) {
            search->labels[point] = (int32_t)VECTOR(search->membership)[point] + 1;
        }

        const double before = *modularity;
        TRY(communities_modularity(search->graph, search->labels, search->options->resolution,
                                   modularity, &task->error));
        if (*modularity - before < COMMUNITIES_LEAST_GAIN) {
            return STATUS_OK;
        }
        TRY(task_check(task));
    }
}

static Status keep_best_start(Search *search, int32_t *labels) {
    if (setjmp(search->escape) != 0) {
        return STATUS_FAILED;
    }
    double best = -(double)INFINITY;
    for (size_t start = 0; start < search->options->starts; start++) {
        const uint64_t seed = random_derive(search->options->seed, start);
        double modularity;
        TRY(task_progress(search->task, start, search->options->starts));
        TRY(check(igraph_rng_seed(igraph_rng_default(), seed), search->task));
        TRY(climb(search, &modularity));
        if (modularity > best) {
            best = modularity;
            memcpy(labels, search->labels, search->graph->points * sizeof *labels);
        }
    }
    return STATUS_OK;
}

static Status run_search(Search *search, int32_t *labels) {
    igraph_set_error_handler(igraph_error_handler_ignore);
    igraph_set_warning_handler(igraph_warning_handler_ignore);
    igraph_set_fatal_handler(escape_from_fault);
    igraph_set_interruption_handler(check_for_cancel);

    TRY(task_check(search->task)); /* it may have waited long for the lock */
    const igraph_integer_t points = (igraph_integer_t)search->graph->points;
    TRY(check(create_in_place(&search->network, &search->ends, points, IGRAPH_UNDIRECTED),
              search->task));
    Status status = check(igraph_vector_int_init(&search->membership, points), search->task);
    if (status == STATUS_OK) {
        status = keep_best_start(search, labels);
        igraph_vector_int_destroy(&search->membership);
    }
    igraph_destroy(&search->network);
    return status;
}

Status communities_find(const Graph *graph, const CommunityOptions *options, int32_t *labels,
                        Task *task) {
    if (graph->starts[graph->points] == 0) {
        for (size_t point = 0; point < graph->points; point++) {
            labels[point] = (int32_t)point + 1;
        }
        return STATUS_OK;
    }
    SCRATCH(scratch);
    Search search = {.graph = graph, .options = options, .task = task};
    TRY(lay_out(&search, scratch));
    task_stage(task, "finding communities");

    pthread_mutex_lock(&lock);
    running = &search;
    const Status status = run_search(&search, labels);
    running = NULL;
    pthread_mutex_unlock(&lock);
    return status;
}
