/* New leads for the clusters that have run out of them. Ward's gap follows from centroids and
 * sizes, so a tree of centroids finds the nearest. The other linkages measure pairs of sites,
 * except where the centroids are too far apart: a distance is convex, so theirs is at most the gap.
 */
#include "base/macros.h"
#include "base/parallel.h"
#include "num/shortlist.h"
#include "pairwise.h"

enum {
    SITES_PER_LIST = 8,
    MOST_LISTS = 16,
};

typedef struct Lookout {
    const Agglomeration *all;
    uint32_t *names; /* the clusters that search, then for average and complete linkage the rest */
    size_t searching;
    Shortlist *lists; /* for each that searches */
    Pairwise pairs;
    Matrix lows; /* for each run of clusters, the corners of the box around their centroids */
    Matrix highs;
} Lookout;

/* The gap beyond which a cluster is of no interest to this list. */
static double reach(const Shortlist *list) {
    return list->count == list->capacity ? list->costs[list->count - 1] : (double)INFINITY;
}

/* A large cluster swallows its neighbours quickly, and is dear to search for, so it lists more. */
static Status create_lists(Lookout *lookout, Arena *arena, Error *error) {
    const Agglomeration *all = lookout->all;
    lookout->lists = ARENA_ARRAY(arena, Shortlist, lookout->searching);
    TRY(arena_check(arena, error));

    for (size_t item = 0; item < lookout->searching; item++) {
        const size_t sites = all->clusters[lookout->names[item]].site_count;
        const size_t lists = all->linkage == LINKAGE_WARD
                                 ? 1
                                 : size_min(size_blocks(sites, SITES_PER_LIST), MOST_LISTS);
        const size_t length = lists * all->most_leads;
        lookout->lists[item] = (Shortlist){ARENA_ARRAY(arena, uint32_t, length),
                                           ARENA_ARRAY(arena, double, length), 0, length};
    }
    return arena_check(arena, error);
}

static bool start_query(void *context, KdQuery *query) {
    const Lookout *lookout = context;
    const uint32_t own = lookout->names[query->item];
    query->row = matrix_row(&lookout->all->centroids, own);
    query->group = (int32_t)own;
    query->weight = (float)(1 / lookout->all->clusters[own].size);
    return true;
}

static void visit_centroid(void *context, KdQuery *query, size_t position, double cost) {
    const Lookout *lookout = context;
    const Agglomeration *all = lookout->all;
    const uint32_t other = (uint32_t)all->placed[position];
    Shortlist *list = &lookout->lists[query->item];

    shortlist_offer(list, other,
                    ward_gap(all->clusters[query->group].size, all->clusters[other].size, cost));
    query->bound = reach(list);
}

static Status search_tree(Lookout *lookout, Arena *arena, Task *task) {
    TRY(create_lists(lookout, arena, &task->error));
    const KdJob job = {
        .items = lookout->searching,
        .context = lookout,
        .start = start_query,
        .visit = visit_centroid,
    };
    return kdtree_search(&lookout->all->tree, &job, task);
}

static void box_runs(const Lookout *lookout) {
    for (size_t cluster = 0; cluster < lookout->pairs.clusters; cluster++) {
        const double *centroid = matrix_row(&lookout->all->centroids, lookout->names[cluster]);
        double *low = matrix_row(&lookout->lows, cluster / PAIRWISE_RUN);
        double *high = matrix_row(&lookout->highs, cluster / PAIRWISE_RUN);
        const bool first = cluster % PAIRWISE_RUN == 0;
        for (size_t column = 0; column < lookout->lows.columns; column++) {
            low[column] = first || centroid[column] < low[column] ? centroid[column] : low[column];
            high[column] =
                first || centroid[column] > high[column] ? centroid[column] : high[column];
        }
    }
}

/* `corner` has room for a row. */
static bool reaches_run(const Lookout *lookout, const PairwiseBlock *block, size_t run,
                        double *corner) {
    const size_t columns = lookout->lows.columns;
    const double *low = matrix_row(&lookout->lows, run);
    const double *high = matrix_row(&lookout->highs, run);

    for (size_t own = block->begin; own < block->end; own++) {
        const double *centroid = matrix_row(&lookout->all->centroids, lookout->names[own]);
        for (size_t column = 0; column < columns; column++) {
            const double value = centroid[column] > low[column] ? centroid[column] : low[column];
            corner[column] = value < high[column] ? value : high[column];
        }
        if (metric_distance(lookout->pairs.metric, centroid, corner, columns) <=
            reach(&lookout->lists[own])) {
            return true;
        }
    }
    return false;
}

static void offer_run(const Lookout *lookout, const PairwiseBlock *block, size_t to) {
    for (size_t own = block->begin; own < block->end; own++) {
        Shortlist *list = &lookout->lists[own];
        double limit = reach(list);
        for (size_t other = block->from; other < to; other++) {
            if (pairwise_gap(block, own, other) <= limit && other != own) {
                shortlist_offer(list, lookout->names[other], pairwise_gap(block, own, other));
                limit = reach(list);
            }
        }
    }
}

static Status search_block(void *context, size_t index, Task *task) {
    SCRATCH(scratch);
    const Lookout *lookout = context;
    const size_t count = lookout->pairs.clusters;
    const size_t runs = size_blocks(count, PAIRWISE_RUN);
    double *corner = ARENA_ARRAY(scratch, double, lookout->lows.columns);
    PairwiseBlock block;
    TRY(pairwise_begin(&lookout->pairs, index, scratch, &block, &task->error));

    /* Starting from the block's own run gives tight reaches early. */
    for (size_t step = 0; step < runs; step++) {
        const size_t run = (block.begin / PAIRWISE_RUN + step) % runs;
        const size_t to = size_min((run + 1) * PAIRWISE_RUN, count);
        if (reaches_run(lookout, &block, run, corner)) {
            TRY(pairwise_measure(&block, run * PAIRWISE_RUN, to, task));
            offer_run(lookout, &block, to);
        }
    }
    return STATUS_OK;
}

static Status search_pairs(Lookout *lookout, Arena *arena, Task *task) {
    SCRATCH(scratch);
    const Agglomeration *all = lookout->all;
    bool *named = ARENA_ARRAY(scratch, bool, all->sites->count);
    TRY(arena_check(scratch, &task->error));

    size_t count = 0;
    for (; count < lookout->searching; count++) {
        named[lookout->names[count]] = true;
    }
    for (size_t place = 0; place < all->live_count; place++) {
        if (all->clusters[all->live[place]].site_count > 0 && !named[all->live[place]]) {
            lookout->names[count++] = all->live[place];
        }
    }
    lookout->lows =
        matrix_create(scratch, size_blocks(count, PAIRWISE_RUN), all->centroids.columns);
    lookout->highs = matrix_create(scratch, lookout->lows.rows, lookout->lows.columns);
    TRY(pairwise_arrange(all, lookout->names, count, lookout->searching, scratch, &lookout->pairs,
                         &task->error));
    TRY(create_lists(lookout, arena, &task->error));
    box_runs(lookout);
    return parallel_each(task, lookout->pairs.blocks, search_block, lookout);
}

Status lookout_search(Agglomeration *all, Task *task) {
    SCRATCH(scratch);
    const bool ward = all->linkage == LINKAGE_WARD;
    Lookout lookout = {
        .all = all,
        .names = ARENA_ARRAY(scratch, uint32_t, ward ? all->queue_length : all->live_count),
    };
    TRY(arena_check(scratch, &task->error));
    for (size_t item = 0; item < all->queue_length; item++) {
        if (all->clusters[all->queue[item]].nearest == NO_CLUSTER) {
            lookout.names[lookout.searching++] = all->queue[item];
        }
    }
    if (lookout.searching == 0) {
        return STATUS_OK;
    }

    TRY(ward ? search_tree(&lookout, scratch, task) : search_pairs(&lookout, scratch, task));
    for (size_t item = 0; item < lookout.searching; item++) {
        const uint32_t own = lookout.names[item];
        const Shortlist *list = &lookout.lists[item];
        leads_set(all, own, list->indices, list->costs, list->count);
        all->clusters[own].nearest = list->indices[0];
        all->clusters[own].gap = list->costs[0];
    }
    return STATUS_OK;
}
