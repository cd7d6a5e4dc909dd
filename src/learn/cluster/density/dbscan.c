#include "learn/cluster/dbscan.h"

#include "../hierarchy/links.h"
#include "../sets.h"
#include "base/macros.h"
#include "learn/cluster/labels.h"
#include "radius.h"

enum {
    NO_POINT = -1,
};

typedef struct Scan {
    UniquePoints unique;
    double bound;
    size_t min_samples;
    int32_t *groups; /* a core point's component, and KD_HIDDEN for the others */
    uint32_t *parents;
    bool *enclosed;            /* it has been seen to have no neighbour in another component */
    _Atomic int32_t *partners; /* by component, a point within eps of it; or by border point */
} Scan;

static bool start_any(void *context, KdQuery *query) {
    const Scan *scan = context;
    query->row = kdtree_row(&scan->unique.tree, query->item);
    query->bound = scan->bound;
    return true;
}

static void finish_count(void *context, KdQuery *query) {
    const Scan *scan = context;
    scan->groups[query->item] =
        query->tally >= scan->min_samples ? (int32_t)query->item : KD_HIDDEN;
}

static Status find_cores(Scan *scan, Task *task) {
    const KdJob job = {
        .stage = "finding dense rows",
        .items = scan->unique.count,
        .context = scan,
        .start = start_any,
        .totals = scan->unique.totals,
        .enough = scan->min_samples,
        .finish = finish_count,
    };
    return kdtree_search(&scan->unique.tree, &job, task);
}

static bool start_join(void *context, KdQuery *query) {
    const Scan *scan = context;
    query->group = scan->groups[query->item];
    return query->group != KD_HIDDEN && !scan->enclosed[query->item] &&
           scan->partners[query->group] == NO_POINT && start_any(context, query);
}

static void visit_join(void *context, KdQuery *query, size_t position, UNUSED double surrogate) {
    const Scan *scan = context;
    atomic_store_explicit(&scan->partners[query->group], (int32_t)position, memory_order_relaxed);
    query->bound = -1;
}

static void finish_join(void *context, KdQuery *query) {
    const Scan *scan = context;
    scan->enclosed[query->item] = query->bound >= 0;
}

/* In each round every component joins any one other within eps, which at least halves those that
 * can still grow. Which one a thread finds first makes no difference in the end. */
static Status join_cores(Scan *scan, Task *task) {
    const size_t count = scan->unique.count;
    const KdJob job = {
        .stage = "joining dense rows",
        .items = count,
        .context = scan,
        .start = start_join,
        .visit = visit_join,
        .finish = finish_join,
    };

    for (bool joined = true; joined;) {
        sets_flatten(scan->parents, count);
        for (size_t point = 0; point < count; point++) {
            if (scan->groups[point] != KD_HIDDEN) {
                scan->groups[point] = (int32_t)scan->parents[point];
            }
            atomic_init(&scan->partners[point], NO_POINT);
        }
        kdtree_set_groups(&scan->unique.tree, scan->groups);
        TRY(kdtree_search(&scan->unique.tree, &job, task));

        joined = false;
        for (uint32_t point = 0; point < count; point++) {
            if (scan->partners[point] != NO_POINT) {
                joined |= sets_join(scan->parents, point, (uint32_t)scan->partners[point]);
            }
        }
    }
    return STATUS_OK;
}

static bool start_border(void *context, KdQuery *query) {
    const Scan *scan = context;
    return scan->groups[query->item] == KD_HIDDEN && start_any(context, query);
}

static void visit_border(void *context, KdQuery *query, size_t position, double surrogate) {
    const Scan *scan = context;
    const uint32_t *rows = scan->unique.tree.rows;
    const int32_t nearest = scan->partners[query->item];
    if (nearest == NO_POINT || surrogate < query->bound || rows[position] < rows[nearest]) {
        atomic_store_explicit(&scan->partners[query->item], (int32_t)position,
                              memory_order_relaxed);
        query->bound = surrogate;
    }
}

static Status search_tree(Scan *scan, Task *task) {
    TRY(find_cores(scan, task));
    TRY(join_cores(scan, task));
    const KdJob job = {
        .stage = "placing border rows",
        .items = scan->unique.count,
        .context = scan,
        .start = start_border,
        .visit = visit_border,
    };
    return kdtree_search(&scan->unique.tree, &job, task);
}

/* The clusters are the spanning tree's parts within eps. A border point has fewer than min_samples
 * rows that near, so its list holds them all. */
static Status search_lists(Scan *scan, Task *task) {
    SCRATCH(scratch);
    const Neighbours *lists = &scan->unique.lists;
    const double reach = metric_from_surrogate(scan->unique.tree.points.metric, scan->bound);
    Link *links = ARENA_ARRAY(scratch, Link, lists->rows);
    double *cores = ARENA_ARRAY(scratch, double, lists->rows);
    TRY(arena_check(scratch, &task->error));
    TRY(links_spanning(&scan->unique, scan->min_samples, cores, links, task));

    for (const Link *link = links; link < links + lists->rows - 1; link++) {
        if (link->height <= reach) {
            sets_join(scan->parents, link->first, link->second);
        }
    }
    sets_flatten(scan->parents, lists->rows);
    for (size_t point = 0; point < lists->rows; point++) {
        int32_t partner = NO_POINT;
        for (size_t place = (point + 1) * lists->k; place-- > point * lists->k;) {
            if (lists->distances[place] <= scan->bound && cores[lists->indices[place]] <= reach) {
                partner = (int32_t)lists->indices[place];
            }
        }
        scan->groups[point] = cores[point] <= reach ? (int32_t)scan->parents[point] : KD_HIDDEN;
        atomic_init(&scan->partners[point], partner);
    }
    return STATUS_OK;
}

static Status label_rows(const Scan *scan, Arena *arena, Dbscan *fit, Task *task) {
    const UniquePoints *unique = &scan->unique;
    int32_t *labels = ARENA_ARRAY(arena, int32_t, unique->rows);
    fit->is_core = ARENA_ARRAY(arena, bool, unique->rows);
    TRY(arena_check(arena, &task->error));

    for (size_t point = 0; point < unique->count; point++) {
        const bool is_core = scan->groups[point] != KD_HIDDEN;
        const int32_t anchor = is_core ? (int32_t)point : scan->partners[point];
        for (size_t copy = 0; anchor != NO_POINT && copy < unique_points_copies(unique, point);
             copy++) {
            const uint32_t row = unique_points_rows(unique, point)[copy];
            labels[row] = scan->groups[anchor] + 1;
            fit->is_core[row] = is_core;
            fit->cores += is_core;
        }
    }
    return labels_normalise(labels, unique->rows, unique->count, NULL, arena, &fit->clustering,
                            &task->error);
}

Status dbscan_fit(const Matrix *matrix, const DbscanOptions *options, Arena *arena, Dbscan *fit,
                  Task *task) {
    SCRATCH(scratch);
    Scan scan = {.min_samples = options->min_samples};
    TRY(unique_points_for_density(matrix, options->metric, options->min_samples, options->exact,
                                  "DBSCAN", scratch, &scan.unique, task));

    *fit = (Dbscan){.eps = options->eps,
                    .approximate = scan.unique.lists.approximate,
                    .distinct = scan.unique.count};
    if (options->eps == 0) {
        TRY(radius_choose(&scan.unique, options->min_samples, &fit->knee, &fit->eps, task));
    }
    scan.bound = metric_to_surrogate(options->metric, fit->eps * (1 + DBSCAN_TOLERANCE));
    scan.groups = ARENA_ARRAY(scratch, int32_t, scan.unique.count + POINTS_PADDING);
    scan.parents = sets_create(scratch, scan.unique.count);
    scan.enclosed = ARENA_ARRAY(scratch, bool, scan.unique.count);
    scan.partners = ARENA_ARRAY(scratch, _Atomic int32_t, scan.unique.count);
    TRY(arena_check(scratch, &task->error));

    TRY(fit->approximate ? search_lists(&scan, task) : search_tree(&scan, task));
    return label_rows(&scan, arena, fit, task);
}

static Status refit(const void *options, const Sample *sample, UNUSED uint64_t seed, Arena *arena,
                    Clustering *clustering, Task *task) {
    Dbscan fit;
    TRY(dbscan_fit(&sample->matrix, options, arena, &fit, task));
    *clustering = fit.clustering;
    return STATUS_OK;
}

Clusterer dbscan_clusterer(const DbscanOptions *options) {
    return (Clusterer){
        .fit = refit, .options = options, .shape = CLUSTER_CONNECTED, .metric = options->metric};
}
