/* The graph of distinct rows: which search finds it, and the copy that is kept for the next method.
 */
#include "num/neighbours.h"

#include "base/macros.h"
#include "scan/projected.h"
#include "scan/scan.h"

#include <string.h>
#include <xxhash.h>

enum {
    MOST_TREE_COLUMNS = 8,
    MOST_KEPT_NEIGHBOURS = 20000000,

    /* Groups and outliers rest on an exact graph up to either of these. */
    MOST_EXACT_ROWS = 50000,
    MOST_EXACT_COLUMNS = 16,
};

/* In rows^2 * columns. A search of the first takes some 10 ms; the second is 25,000 rows of 50. */
static const double least_shared_work = 1e9;
static const double most_exact_work[] = {
    [NEIGHBOURS_EXACT] = HUGE_VAL, [NEIGHBOURS_FOR_MAP] = 3e10, [NEIGHBOURS_FOR_GROUPS] = 3e11};

static double work_of(const Matrix *rows) {
    return (double)rows->rows * (double)rows->rows * (double)rows->columns;
}

bool neighbours_are_scanned(const Matrix *rows, Metric metric) {
    return rows->columns > MOST_TREE_COLUMNS && !metric_is_general(metric);
}

bool neighbours_are_approximate(const Matrix *rows, const NeighbourOptions *options) {
    const bool is_small = rows->rows <= MOST_EXACT_ROWS || rows->columns <= MOST_EXACT_COLUMNS;
    return neighbours_are_scanned(rows, options->metric) &&
           work_of(rows) > most_exact_work[options->use] &&
           !(options->use == NEIGHBOURS_FOR_GROUPS && is_small);
}

static Status search(const Matrix *rows, Metric metric, const Neighbours *found, Task *task) {
    SCRATCH(scratch);
    if (found->k == 0 || !neighbours_are_scanned(rows, metric)) {
        KdTree tree;
        TRY(kdtree_build(rows, metric, scratch, &tree, task));
        return kdtree_nearest(&tree, NULL, found->k, found->indices, found->distances, task);
    }

    Subspace subspace = {0};
    task_stage(task, "finding neighbours");
    if (found->approximate && metric != METRIC_MANHATTAN) {
        TRY(projected_plan(rows, found->k, scratch, &subspace, task));
    }
    if (subspace.weights.columns > 0) {
        TRY(projected_neighbours(rows, &subspace, found, task));
        if (projected_succeeded(&subspace, found)) {
            return STATUS_OK;
        }
    }
    Points points;
    TRY(points_pack(rows, metric, scratch, &points, task));
    return scan_neighbours(&points, found->approximate, found->k, found, task);
}

static void copy_nearest(const Neighbours *longer, const Neighbours *found) {
    for (size_t row = 0; row < found->rows; row++) {
        memcpy(found->indices + row * found->k, longer->indices + row * longer->k,
               found->k * sizeof *found->indices);
        memcpy(found->distances + row * found->k, longer->distances + row * longer->k,
               found->k * sizeof *found->distances);
    }
}

/* An approximate list depends on its length, so that is part of its key. */
static uint64_t key_of(const Matrix *rows, Metric metric, const Neighbours *lists) {
    const uint64_t settings[] = {rows->columns, metric, lists->approximate ? lists->k : 0};
    return XXH3_64bits_withSeed(rows->values, rows->rows * rows->columns * sizeof(double),
                                XXH3_64bits(settings, sizeof settings));
}

static Status search_longer(const Matrix *rows, Metric metric, Neighbours *lists, Arena *arena,
                            Task *task) {
    const bool approximate = lists->approximate;
    TRY(neighbours_create(rows->rows, lists->k, arena, lists, &task->error));
    lists->approximate = approximate;
    return search(rows, metric, lists, task);
}

static Status recall_or_search(const Matrix *rows, Metric metric, Neighbours *lists,
                               KeptGraphs *kept, Task *task) {
    const uint64_t key = key_of(rows, metric, lists);
    for (size_t index = 0; index < COUNT_OF(kept->graphs); index++) {
        if (kept->graphs[index].key == key && kept->graphs[index].lists.k >= lists->k) {
            *lists = kept->graphs[index].lists;
            kept->latest = index;
            return STATUS_OK;
        }
    }

    KeptGraph *graph = &kept->graphs[(kept->latest + 1) % COUNT_OF(kept->graphs)];
    SCRATCH(scratch);
    arena_clear(&graph->arena);
    graph->lists = (Neighbours){0};
    TRY(search_longer(rows, metric, lists, scratch, task));
    arena_adopt(&graph->arena, scratch);
    graph->key = key;
    graph->lists = *lists;
    kept->latest = (size_t)(graph - kept->graphs);
    return STATUS_OK;
}

Status neighbours_among_distinct(const Matrix *rows, const NeighbourOptions *options,
                                 Neighbours *found, Task *task) {
    SCRATCH(scratch);
    found->approximate = neighbours_are_approximate(rows, options);
    Neighbours longer = {.k = size_max(found->k, size_min(NEIGHBOURS_SHARED, rows->rows - 1)),
                         .approximate = found->approximate};
    const bool is_costly =
        work_of(rows) >= least_shared_work &&
        (rows->columns > MOST_TREE_COLUMNS || metric_is_general(options->metric));

    if (task->graphs != NULL && is_costly && rows->rows * longer.k <= MOST_KEPT_NEIGHBOURS) {
        TRY(recall_or_search(rows, options->metric, &longer, task->graphs, task));
    } else if (found->approximate && longer.k > found->k) {
        TRY(search_longer(rows, options->metric, &longer, scratch, task));
    } else {
        return search(rows, options->metric, found, task);
    }
    copy_nearest(&longer, found);
    return STATUS_OK;
}

void neighbours_forget(KeptGraphs *kept) {
    for (size_t index = 0; index < COUNT_OF(kept->graphs); index++) {
        arena_clear(&kept->graphs[index].arena);
    }
    *kept = (KeptGraphs){0};
}
