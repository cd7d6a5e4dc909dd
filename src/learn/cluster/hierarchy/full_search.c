/* New candidates for the clusters that have run out of them. Ward's dissimilarity follows from
 * centroids and sizes, so a tree of centroids finds the nearest. The other linkages measure pairs
 * of points, except where the centroids are too far apart: a geometric distance is convex, so
 * theirs is at most the dissimilarity. */
#include "base/macros.h"
#include "base/parallel.h"
#include "num/shortlist.h"
#include "pairwise.h"

enum {
    POINTS_PER_LIST = 8,
    MOST_LISTS = 16,
};

typedef struct FullSearch {
    const Agglomeration *all;
    uint32_t *names; /* the clusters that search, then for average and complete linkage the rest */
    size_t searching;
    Shortlist *lists; /* for each that searches */
    Pairwise pairs;
    Matrix lows; /* for each run of clusters, the corners of the box around their centroids */
    Matrix highs;
} FullSearch;

/* The dissimilarity beyond which a cluster is of no interest to this list. */
static double reach(const Shortlist *list) {
    return list->count == list->capacity ? list->surrogates[list->count - 1] : (double)INFINITY;
}

/* A large cluster swallows its neighbours quickly, and is dear to search for, so it lists more. */
static Status create_lists(FullSearch *search, Arena *arena, Error *error) {
    const Agglomeration *all = search->all;
    search->lists = ARENA_ARRAY(arena, Shortlist, search->searching);
    TRY(arena_check(arena, error));

    for (size_t item = 0; item < search->searching; item++) {
        const size_t points = all->clusters[search->names[item]].point_count;
        const size_t lists = all->linkage == LINKAGE_WARD
                                 ? 1
                                 : size_min(size_blocks(points, POINTS_PER_LIST), MOST_LISTS);
        const size_t length = lists * all->most_candidates;
        search->lists[item] = (Shortlist){ARENA_ARRAY(arena, uint32_t, length),
                                          ARENA_ARRAY(arena, double, length), 0, length};
    }
    return arena_check(arena, error);
}

static bool start_query(void *context, KdQuery *query) {
    const FullSearch *search = context;
    const uint32_t own = search->names[query->item];
    query->row = matrix_row(&search->all->centroids, own);
    query->group = (int32_t)own;
    query->weight = (float)(1 / search->all->clusters[own].size);
    return true;
}

static void visit_centroid(void *context, KdQuery *query, size_t position, double surrogate) {
    const FullSearch *search = context;
    const Agglomeration *all = search->all;
    const uint32_t other = (uint32_t)all->placed[position];
    Shortlist *list = &search->lists[query->item];

    shortlist_offer(
        list, other,
        ward_dissimilarity(all->clusters[query->group].size, all->clusters[other].size, surrogate));
    query->bound = reach(list);
}

static Status search_tree(FullSearch *search, Arena *arena, Task *task) {
    TRY(create_lists(search, arena, &task->error));
    const KdJob job = {
        .items = search->searching,
        .context = search,
        .start = start_query,
        .visit = visit_centroid,
    };
    return kdtree_search(&search->all->tree, &job, task);
}

static void box_runs(const FullSearch *search) {
    for (size_t cluster = 0; cluster < search->pairs.clusters; cluster++) {
        const double *centroid = matrix_row(&search->all->centroids, search->names[cluster]);
        double *low = matrix_row(&search->lows, cluster / PAIRWISE_RUN);
        double *high = matrix_row(&search->highs, cluster / PAIRWISE_RUN);
        const bool first = cluster % PAIRWISE_RUN == 0;
        for (size_t column = 0; column < search->lows.columns; column++) {
            low[column] = first || centroid[column] < low[column] ? centroid[column] : low[column];
            high[column] =
                first || centroid[column] > high[column] ? centroid[column] : high[column];
        }
    }
}

/* `corner` has room for a row. */
static bool reaches_run(const FullSearch *search, const PairwiseBlock *block, size_t run,
                        double *corner) {
    if (metric_is_general(search->pairs.metric)) {
        return true;
    }
    const size_t columns = search->lows.columns;
    const double *low = matrix_row(&search->lows, run);
    const double *high = matrix_row(&search->highs, run);

    for (size_t own = block->begin; own < block->end; own++) {
        const double *centroid = matrix_row(&search->all->centroids, search->names[own]);
        for (size_t column = 0; column < columns; column++) {
            const double value = centroid[column] > low[column] ? centroid[column] : low[column];
            corner[column] = value < high[column] ? value : high[column];
        }
        if (metric_distance(search->pairs.metric, centroid, corner, columns) <=
            reach(&search->lists[own])) {
            return true;
        }
    }
    return false;
}

static void offer_run(const FullSearch *search, const PairwiseBlock *block, size_t to) {
    for (size_t own = block->begin; own < block->end; own++) {
        Shortlist *list = &search->lists[own];
        double limit = reach(list);
        for (size_t other = block->from; other < to; other++) {
            if (pairwise_dissimilarity(block, own, other) <= limit && other != own) {
                shortlist_offer(list, search->names[other],
                                pairwise_dissimilarity(block, own, other));
                limit = reach(list);
            }
        }
    }
}

static Status search_block(void *context, size_t index, Task *task) {
    SCRATCH(scratch);
    const FullSearch *search = context;
    const size_t count = search->pairs.clusters;
    const size_t runs = size_blocks(count, PAIRWISE_RUN);
    double *corner = ARENA_ARRAY(scratch, double, search->lows.columns);
    PairwiseBlock block;
    TRY(pairwise_begin(&search->pairs, index, scratch, &block, &task->error));

    /* Starting from the block's own run gives tight reaches early. */
    for (size_t step = 0; step < runs; step++) {
        const size_t run = (block.begin / PAIRWISE_RUN + step) % runs;
        const size_t to = size_min((run + 1) * PAIRWISE_RUN, count);
        if (reaches_run(search, &block, run, corner)) {
            TRY(pairwise_measure(&block, run * PAIRWISE_RUN, to, task));
            offer_run(search, &block, to);
        }
    }
    return STATUS_OK;
}

static Status search_pairs(FullSearch *search, Arena *arena, Task *task) {
    SCRATCH(scratch);
    const Agglomeration *all = search->all;
    bool *named = ARENA_ARRAY(scratch, bool, all->unique->count);
    TRY(arena_check(scratch, &task->error));

    size_t count = 0;
    for (; count < search->searching; count++) {
        named[search->names[count]] = true;
    }
    for (size_t place = 0; place < all->live_count; place++) {
        if (all->clusters[all->live[place]].point_count > 0 && !named[all->live[place]]) {
            search->names[count++] = all->live[place];
        }
    }
    search->lows = matrix_create(scratch, size_blocks(count, PAIRWISE_RUN), all->centroids.columns);
    search->highs = matrix_create(scratch, search->lows.rows, search->lows.columns);
    TRY(pairwise_arrange(all, search->names, count, search->searching, scratch, &search->pairs,
                         &task->error));
    TRY(create_lists(search, arena, &task->error));
    box_runs(search);
    return parallel_each(task, search->pairs.blocks, search_block, search);
}

Status full_search_run(Agglomeration *all, Task *task) {
    SCRATCH(scratch);
    const bool ward = all->linkage == LINKAGE_WARD;
    FullSearch search = {
        .all = all,
        .names = ARENA_ARRAY(scratch, uint32_t, ward ? all->queue_length : all->live_count),
    };
    TRY(arena_check(scratch, &task->error));
    for (size_t item = 0; item < all->queue_length; item++) {
        if (all->clusters[all->queue[item]].nearest == NO_CLUSTER) {
            search.names[search.searching++] = all->queue[item];
        }
    }
    if (search.searching == 0) {
        return STATUS_OK;
    }

    TRY(ward ? search_tree(&search, scratch, task) : search_pairs(&search, scratch, task));
    for (size_t item = 0; item < search.searching; item++) {
        const uint32_t own = search.names[item];
        const Shortlist *list = &search.lists[item];
        candidate_lists_set(all, own, list->indices, list->surrogates, list->count);
        all->clusters[own].nearest = list->indices[0];
        all->clusters[own].dissimilarity = list->surrogates[0];
    }
    return STATUS_OK;
}
