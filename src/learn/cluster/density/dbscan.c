#include "learn/cluster/dbscan.h"

#include "../sets.h"
#include "learn/cluster/labels.h"
#include "radius.h"

enum {
    NO_SITE = -1,
};

typedef struct Scan {
    Sites sites;
    double bound;
    size_t min_samples;
    int32_t *groups; /* a core site's component, and KD_HIDDEN for the others */
    uint32_t *parents;
    bool *enclosed;            /* it has been seen to have no neighbour in another component */
    _Atomic int32_t *partners; /* by component, a site within eps of it; or by border site */
} Scan;

static bool start_any(void *context, KdQuery *query) {
    const Scan *scan = context;
    query->row = kdtree_row(&scan->sites.tree, query->item);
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
        .items = scan->sites.count,
        .context = scan,
        .start = start_any,
        .totals = scan->sites.totals,
        .enough = scan->min_samples,
        .finish = finish_count,
    };
    return kdtree_search(&scan->sites.tree, &job, task);
}

static bool start_join(void *context, KdQuery *query) {
    const Scan *scan = context;
    query->group = scan->groups[query->item];
    return query->group != KD_HIDDEN && !scan->enclosed[query->item] &&
           scan->partners[query->group] == NO_SITE && start_any(context, query);
}

static void visit_join(void *context, KdQuery *query, size_t position, double cost) {
    (void)cost;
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
    const size_t count = scan->sites.count;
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
        for (size_t site = 0; site < count; site++) {
            if (scan->groups[site] != KD_HIDDEN) {
                scan->groups[site] = (int32_t)scan->parents[site];
            }
            atomic_init(&scan->partners[site], NO_SITE);
        }
        kdtree_set_groups(&scan->sites.tree, scan->groups);
        TRY(kdtree_search(&scan->sites.tree, &job, task));

        joined = false;
        for (uint32_t site = 0; site < count; site++) {
            if (scan->partners[site] != NO_SITE) {
                joined |= sets_join(scan->parents, site, (uint32_t)scan->partners[site]);
            }
        }
    }
    return STATUS_OK;
}

static bool start_border(void *context, KdQuery *query) {
    const Scan *scan = context;
    return scan->groups[query->item] == KD_HIDDEN && start_any(context, query);
}

static void visit_border(void *context, KdQuery *query, size_t position, double cost) {
    const Scan *scan = context;
    const uint32_t *rows = scan->sites.tree.rows;
    const int32_t nearest = scan->partners[query->item];
    if (nearest == NO_SITE || cost < query->bound || rows[position] < rows[nearest]) {
        atomic_store_explicit(&scan->partners[query->item], (int32_t)position,
                              memory_order_relaxed);
        query->bound = cost;
    }
}

static Status label_rows(Scan *scan, Arena *arena, Dbscan *fit, Task *task) {
    const Sites *sites = &scan->sites;
    const KdJob job = {
        .stage = "placing border rows",
        .items = sites->count,
        .context = scan,
        .start = start_border,
        .visit = visit_border,
    };
    TRY(kdtree_search(&sites->tree, &job, task));

    int32_t *labels = ARENA_ARRAY(arena, int32_t, sites->rows);
    fit->is_core = ARENA_ARRAY(arena, bool, sites->rows);
    TRY(arena_check(arena, &task->error));

    for (size_t site = 0; site < sites->count; site++) {
        const bool is_core = scan->groups[site] != KD_HIDDEN;
        const int32_t anchor = is_core ? (int32_t)site : scan->partners[site];
        for (size_t copy = 0; anchor != NO_SITE && copy < sites_copies(sites, site); copy++) {
            const uint32_t row = sites_rows(sites, site)[copy];
            labels[row] = scan->groups[anchor] + 1;
            fit->is_core[row] = is_core;
            fit->cores += is_core;
        }
    }
    return labels_normalise(labels, sites->rows, sites->count, NULL, arena, &fit->clustering,
                            &task->error);
}

Status dbscan_fit(const Matrix *matrix, const DbscanOptions *options, Arena *arena, Dbscan *fit,
                  Task *task) {
    SCRATCH(scratch);
    Scan scan = {.min_samples = options->min_samples};
    TRY(sites_build(matrix, options->metric, "DBSCAN", scratch, &scan.sites, task));

    *fit = (Dbscan){.eps = options->eps, .distinct = scan.sites.count};
    if (options->eps == 0) {
        TRY(radius_choose(&scan.sites, options->min_samples, &fit->knee, &fit->eps, task));
    }
    scan.bound = metric_to_cost(options->metric, fit->eps * (1 + DBSCAN_TOLERANCE));
    scan.groups = ARENA_ARRAY(scratch, int32_t, scan.sites.tree.points.padded_rows);
    scan.parents = sets_create(scratch, scan.sites.count);
    scan.enclosed = ARENA_ARRAY(scratch, bool, scan.sites.count);
    scan.partners = ARENA_ARRAY(scratch, _Atomic int32_t, scan.sites.count);
    TRY(arena_check(scratch, &task->error));

    TRY(find_cores(&scan, task));
    TRY(join_cores(&scan, task));
    return label_rows(&scan, arena, fit, task);
}

static Status refit(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                    Clustering *clustering, Task *task) {
    (void)seed;
    Dbscan fit;
    TRY(dbscan_fit(&sample->matrix, options, arena, &fit, task));
    *clustering = fit.clustering;
    return STATUS_OK;
}

Clusterer dbscan_clusterer(const DbscanOptions *options) {
    return (Clusterer){
        .fit = refit, .options = options, .shape = CLUSTER_CONNECTED, .metric = options->metric};
}
