#include "num/kdtree.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "exhaustive.h"
#include "num/shortlist.h"

enum {
    NARROW_COLUMNS = 12,
    BLOCKS = 64,
    MOST_PACKETS = 64, /* in a block */
    MOST_LISTED = 32,  /* in lanes a point passes the whole list, so longer ones are slower there */
};

typedef struct Search {
    const KdTree *tree;
    const KdJob *job;
    const KdKernels *kernels;
} Search;

typedef struct Nearest {
    const KdTree *tree;
    const Matrix *queries;
    Shortlist lists; /* the first row's, which the others follow */
} Nearest;

static Status run_packet(const Search *search, Packet *packet, Task *task) {
    const KdJob *job = search->job;
    for (size_t place = 0; place < job->listed * LIST_STEP; place++) {
        packet->lists[place] = (double)INFINITY;
    }
    TRY(metric_is_general(search->tree->points.metric)
            ? exhaustive_walk(search->tree, job, packet, task)
            : search->kernels->walk(search->tree, job, packet, task));
    for (size_t index = 0; job->finish != NULL && index < packet->count; index++) {
        job->finish(job->context, &packet->queries[index]);
    }
    packet->count = 0;
    return STATUS_OK;
}

static Status search_range(void *context, size_t begin, size_t end, Task *task) {
    SCRATCH(scratch);
    const Search *search = context;
    const KdJob *job = search->job;
    const size_t values = PACKET_SIZE * search->tree->points.columns;

    Packet packet = {.columns = ARENA_ARRAY(scratch, double, values)};
    packet.packed = search->tree->points;
    packet.packed.values = ARENA_ARRAY(scratch, float, values);
    packet.packed.norms = ARENA_ARRAY(scratch, float, PACKET_SIZE);
    packet.lists = ARENA_ARRAY(scratch, double, job->listed *LIST_STEP);
    char *states = arena_allocate(scratch, PACKET_SIZE, job->state_size);
    TRY(arena_check(scratch, &task->error));

    for (size_t item = begin; item < end; item++) {
        KdQuery *query = &packet.queries[packet.count];
        *query = (KdQuery){
            .item = item,
            .bound = (double)INFINITY,
            .group = KD_MIXED,
            .list = packet.lists + packet.count,
            .state = states + packet.count * job->state_size,
        };
        packet.count += job->start(job->context, query);
        if (packet.count == PACKET_SIZE || (item + 1 == end && packet.count > 0)) {
            TRY(run_packet(search, &packet, task));
        }
    }
    return STATUS_OK;
}

Status kdtree_search(const KdTree *tree, const KdJob *job, Task *task) {
    Search search = {tree, job, KERNEL_CHOOSE(kd_kernels)};

    /* In a few dimensions a packet is over too soon to be worth waking a thread for. */
    const size_t fewest = tree->points.columns <= NARROW_COLUMNS ? 8 : 1;
    const size_t packets =
        size_min(size_max(job->items / PACKET_SIZE / BLOCKS, fewest), MOST_PACKETS);
    return parallel_blocks_staged(task, job->stage, job->items, packets * PACKET_SIZE, search_range,
                                  &search);
}

static bool start_nearest(void *context, KdQuery *query) {
    const Nearest *nearest = context;
    const bool own = nearest->queries == NULL;
    const size_t row = own ? nearest->tree->rows[query->item] : query->item;
    Shortlist *list = query->state;

    query->row = own ? kdtree_row(nearest->tree, query->item) : matrix_row(nearest->queries, row);
    *list = nearest->lists;
    list->indices += row * list->capacity;
    list->surrogates += row * list->capacity;
    return true;
}

static void visit_nearest(void *context, KdQuery *query, size_t position, double surrogate) {
    const Nearest *nearest = context;
    Shortlist *list = query->state;
    if (nearest->queries == NULL && position == query->item) {
        return;
    }
    shortlist_offer(list, nearest->tree->rows[position], surrogate);
    if (list->count == list->capacity) {
        query->bound = list->surrogates[list->count - 1];
    }
}

static void copy_list(void *context, KdQuery *query) {
    const Nearest *nearest = context;
    const uint32_t own = nearest->queries == NULL ? nearest->tree->rows[query->item] : UINT32_MAX;
    Shortlist *list = query->state;
    for (const double *entry = query->list; list->count < list->capacity; entry += LIST_STEP) {
        const uint32_t row = (uint32_t)entry[PACKET_SIZE];
        list->surrogates[list->count] = entry[0];
        list->indices[list->count] = row;
        list->count += row != own;
    }
}

Status kdtree_nearest(const KdTree *tree, const Matrix *queries, size_t k, uint32_t *indices,
                      double *surrogates, Task *task) {
    Nearest nearest = {.tree = tree, .queries = queries, .lists.capacity = k};
    nearest.lists.indices = indices;
    nearest.lists.surrogates = surrogates;
    const bool in_lanes = tree->points.columns <= KD_LISTED_COLUMNS && k <= MOST_LISTED &&
                          tree->groups == NULL && !metric_is_general(tree->points.metric);
    const KdJob job = {
        .stage = "finding neighbours",
        .items = queries != NULL ? queries->rows : tree->points.rows,
        .context = &nearest,
        .state_size = sizeof(Shortlist),
        .start = start_nearest,
        .visit = visit_nearest,
        .listed = in_lanes ? k + (queries == NULL) : 0,
        .finish = in_lanes ? copy_list : NULL,
    };
    return k == 0 ? STATUS_OK : kdtree_search(tree, &job, task);
}
