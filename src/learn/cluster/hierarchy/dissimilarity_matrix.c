/* The last merges, on a matrix of the dissimilarities between clusters, by Müllner's (2011) generic
 * algorithm.
 *
 * Each row keeps a lower bound on its least dissimilarity, and is read again only when that bound
 * is the lowest of all. So searches run along rows; a nearest-neighbour chain would also run down
 * columns, and miss the cache at every step. */
#include "../sets.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "pairwise.h"

enum {
    FETCH_AHEAD = 24,
    BLOCK_CLUSTERS = 1024,
};

typedef struct DissimilarityMatrix {
    Pairwise pairs;
    Linkage linkage;
    double *dissimilarities; /* the upper triangle, by rows */
    uint32_t *live;          /* rising */
    size_t live_count;

    /* By cluster. */
    uint32_t *names;
    double *sizes; /* zero once it has been absorbed */
    double *heights;
    double *bounds;
    uint32_t *nearest; /* where the bound came from */

    /* Node i holds the better of nodes 2 i and 2 i + 1, and the clusters are the last nodes. */
    uint32_t *tournament;
} DissimilarityMatrix;

typedef struct Merger {
    const DissimilarityMatrix *matrix;
    uint32_t kept;
    uint32_t gone;
} Merger;

/* Its items after `cluster` are the dissimilarities to those clusters. */
static double *row_of(const DissimilarityMatrix *matrix, size_t cluster) {
    return matrix->dissimilarities + cluster * (2 * matrix->pairs.clusters - cluster - 3) / 2;
}

static double *dissimilarity_at(const DissimilarityMatrix *matrix, size_t first, size_t second) {
    return row_of(matrix, size_min(first, second)) + size_max(first, second);
}

static void offer(const DissimilarityMatrix *matrix, size_t cluster, size_t other,
                  double dissimilarity) {
    if (dissimilarity < matrix->bounds[cluster]) {
        matrix->bounds[cluster] = dissimilarity;
        matrix->nearest[cluster] = (uint32_t)other;
    }
}

static Status measure_block(void *context, size_t index, Task *task) {
    SCRATCH(scratch);
    const DissimilarityMatrix *matrix = context;
    const size_t count = matrix->pairs.clusters;
    PairwiseBlock block;
    TRY(pairwise_begin(&matrix->pairs, index, scratch, &block, &task->error));

    for (size_t from = block.begin + 1; from < count; from += PAIRWISE_RUN) {
        const size_t to = size_min(from + PAIRWISE_RUN, count);
        TRY(pairwise_measure(&block, from, to, task));
        for (size_t cluster = block.begin; cluster < block.end; cluster++) {
            double *row = row_of(matrix, cluster);
            for (size_t other = size_max(from, cluster + 1); other < to; other++) {
                row[other] = pairwise_dissimilarity(&block, cluster, other);
                if (matrix->linkage == LINKAGE_WARD) {
                    row[other] = ward_dissimilarity(matrix->sizes[cluster], matrix->sizes[other],
                                                    row[other] * row[other]);
                }
                offer(matrix, cluster, other, row[other]);
            }
        }
    }
    return STATUS_OK;
}

static void play_match(const DissimilarityMatrix *matrix, size_t node) {
    const uint32_t first = matrix->tournament[2 * node];
    const uint32_t second = matrix->tournament[2 * node + 1];
    const bool ties = matrix->bounds[first] == matrix->bounds[second];
    const bool second_wins = ties ? second < first : matrix->bounds[second] < matrix->bounds[first];
    matrix->tournament[node] = second_wins ? second : first;
}

static void replay_matches(const DissimilarityMatrix *matrix, size_t cluster) {
    for (size_t node = (matrix->pairs.clusters + cluster) / 2; node > 0; node /= 2) {
        play_match(matrix, node);
    }
}

static void search_row(const DissimilarityMatrix *matrix, uint32_t cluster) {
    const double *row = row_of(matrix, cluster);
    double least = (double)INFINITY;
    for (size_t place = matrix->live_count; matrix->live[--place] != cluster;) {
        if (row[matrix->live[place]] <= least) {
            least = row[matrix->live[place]];
            matrix->nearest[cluster] = matrix->live[place];
        }
    }
    matrix->bounds[cluster] = least;
    replay_matches(matrix, cluster);
}

/* The update of Lance and Williams. The mean is written so that it never falls below both parts. */
static inline void blend(const Merger *merger, uint32_t other, double *dissimilarity, double second,
                         double share) {
    const DissimilarityMatrix *matrix = merger->matrix;
    const double first = *dissimilarity;
    if (matrix->linkage == LINKAGE_WARD) {
        const double *sizes = matrix->sizes;
        const double between = row_of(matrix, merger->kept)[merger->gone];
        *dissimilarity = (sizes[merger->kept] * first + sizes[merger->gone] * second +
                          sizes[other] * (first + second - between)) /
                         (sizes[merger->kept] + sizes[merger->gone] + sizes[other]);
    } else if (matrix->linkage == LINKAGE_COMPLETE) {
        *dissimilarity = second > first ? second : first;
    } else {
        *dissimilarity = first + share * (second - first);
    }
}

static Status update_dissimilarities(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Merger *merger = context;
    const DissimilarityMatrix *matrix = merger->matrix;
    const uint32_t kept = merger->kept;
    const uint32_t gone = merger->gone;
    const double share = matrix->sizes[gone] / (matrix->sizes[kept] + matrix->sizes[gone]);

    size_t place = begin;
    for (; place < end && matrix->live[place] < gone; place++) {
        const uint32_t ahead = matrix->live[size_min(place + FETCH_AHEAD, end - 1)];
        __builtin_prefetch(dissimilarity_at(matrix, ahead, kept), 1, 1);
        __builtin_prefetch(dissimilarity_at(matrix, ahead, gone), 0, 1);

        const uint32_t other = matrix->live[place];
        if (other != kept) {
            blend(merger, other, dissimilarity_at(matrix, kept, other), row_of(matrix, other)[gone],
                  share);
        }
    }
    double *first = row_of(matrix, kept);
    const double *second = row_of(matrix, gone);
    for (; place < end; place++) {
        const uint32_t other = matrix->live[place];
        blend(merger, other, first + other, second[other], share);
    }
    return STATUS_OK;
}

/* `kept` is the lower. */
static Status merge(DissimilarityMatrix *matrix, uint32_t kept, uint32_t gone, Link *link,
                    Task *task) {
    size_t count = 0;
    for (size_t place = 0; place < matrix->live_count; place++) {
        matrix->live[count] = matrix->live[place];
        count += matrix->live[place] != gone;
    }
    matrix->live_count = count;

    Merger merger = {matrix, kept, gone};
    TRY(parallel_blocks(task, count, BLOCK_CLUSTERS, update_dissimilarities, &merger));
    matrix->sizes[kept] += matrix->sizes[gone];
    matrix->sizes[gone] = 0;
    const double least = matrix->bounds[kept];
    matrix->heights[kept] = fmax(matrix->linkage == LINKAGE_WARD ? sqrt(2 * fmax(least, 0)) : least,
                                 fmax(matrix->heights[kept], matrix->heights[gone]));
    matrix->bounds[gone] = (double)INFINITY;
    replay_matches(matrix, gone);
    *link = (Link){matrix->names[kept], matrix->names[gone], matrix->heights[kept]};
    return STATUS_OK;
}

static Status merge_all(DissimilarityMatrix *matrix, Link *links, Task *task) {
    const size_t count = matrix->pairs.clusters;
    for (size_t node = count - 1; node > 0; node--) {
        play_match(matrix, node);
    }
    task_stage(task, "merging clusters");

    while (matrix->live_count > 1) {
        TRY(task_progress(task, count - matrix->live_count, count));
        const uint32_t cluster = matrix->tournament[1];
        const uint32_t other = matrix->nearest[cluster];
        if (matrix->sizes[other] > 0 && row_of(matrix, cluster)[other] <= matrix->bounds[cluster]) {
            TRY(merge(matrix, cluster, other, links++, task));
        }
        search_row(matrix, cluster);
    }
    return STATUS_OK;
}

Status dissimilarity_matrix_finish(const Agglomeration *all, const double *heights, Link *links,
                                   Task *task) {
    SCRATCH(scratch);
    const size_t count = all->live_count;
    const size_t places = count * (count - 1) / 2 + 1;
    TRY(memory_require((double)places * sizeof(double), "This linkage",
                       all->linkage == LINKAGE_WARD
                           ? "Use linkage=average, which needs less."
                           : "Use linkage=ward or linkage=single, which need less.",
                       &task->error));

    DissimilarityMatrix matrix = {
        .linkage = all->linkage,
        .dissimilarities = ARENA_ARRAY(scratch, double, places),
        .live = sets_create(scratch, count),
        .live_count = count,
        .names = arena_copy(scratch, all->live, count, sizeof *all->live),
        .sizes = ARENA_ARRAY(scratch, double, count),
        .heights = ARENA_ARRAY(scratch, double, count),
        .bounds = ARENA_ARRAY(scratch, double, count),
        .nearest = ARENA_ARRAY(scratch, uint32_t, count),
        .tournament = ARENA_ARRAY(scratch, uint32_t, 2 * count),
    };
    TRY(arena_check(scratch, &task->error));
    TRY(pairwise_arrange(all, matrix.names, count, count, scratch, &matrix.pairs, &task->error));
    for (uint32_t cluster = 0; cluster < count; cluster++) {
        matrix.sizes[cluster] = all->clusters[matrix.names[cluster]].size;
        matrix.heights[cluster] = heights[matrix.names[cluster]];
        matrix.bounds[cluster] = (double)INFINITY;
        matrix.tournament[count + cluster] = cluster;
    }

    TRY(parallel_each_staged(task, "measuring distances", matrix.pairs.blocks, measure_block,
                             &matrix));
    return merge_all(&matrix, links, task);
}
