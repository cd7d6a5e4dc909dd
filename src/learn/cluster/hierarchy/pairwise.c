#include "base/macros.h"
#include "base/sort.h"
#include "pairwise_kernel.h"

#include <string.h>

enum {
    LARGE_POINTS = 3 * PANEL_LANES, /* these fill most places when spread over the lanes */
};

static size_t point_count(const Pairwise *pairs, size_t cluster) {
    return pairs->starts[cluster + 1] - pairs->starts[cluster];
}

/* The largest come first. Clusters of one size keep their order, in which neighbours lie together.
 */
static Status sort_by_size(const Agglomeration *all, uint32_t *names, size_t count, Error *error) {
    SCRATCH(scratch);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * count);
    uint32_t *spare = ARENA_ARRAY(scratch, uint32_t, count);
    TRY(arena_check(scratch, error));

    for (size_t cluster = 0; cluster < count; cluster++) {
        keys[cluster] =
            LARGE_POINTS - size_min(all->clusters[names[cluster]].point_count, LARGE_POINTS);
    }
    sort_pairs(keys, names, count, keys + count, spare);
    return STATUS_OK;
}

static void cut_blocks(Pairwise *pairs, size_t count) {
    for (size_t cluster = 0; cluster < count;) {
        pairs->block_starts[pairs->blocks++] = (uint32_t)cluster;
        cluster += point_count(pairs, cluster) >= LARGE_POINTS ? 1 : PANEL_LANES;
    }
    pairs->block_starts[pairs->blocks] = (uint32_t)count;
}

Status pairwise_arrange(const Agglomeration *all, uint32_t *names, size_t count, size_t blocked,
                        Arena *arena, Pairwise *pairs, Error *error) {
    const UniquePoints *unique = all->unique;
    uint32_t *order = ARENA_ARRAY(arena, uint32_t, unique->count);
    *pairs = (Pairwise){
        .metric = unique->tree.points.metric,
        .greatest = all->linkage == LINKAGE_COMPLETE,
        .clusters = count,
        .starts = ARENA_ARRAY(arena, uint32_t, count + 1),
        .shares = ARENA_ARRAY(arena, double, unique->count),
        .cluster_of = ARENA_ARRAY(arena, uint32_t, unique->count),
        .block_starts = ARENA_ARRAY(arena, uint32_t, blocked + 1),
    };
    TRY(arena_check(arena, error));
    TRY(sort_by_size(all, names, blocked, error));

    uint32_t place = 0;
    for (uint32_t cluster = 0; cluster < count; cluster++) {
        for (uint32_t point = names[cluster]; point != NO_CLUSTER; point = all->next_point[point]) {
            pairs->cluster_of[place] = cluster;
            pairs->shares[place] =
                unique_points_copies(unique, point) / all->clusters[names[cluster]].size;
            order[place++] = point;
        }
        pairs->starts[cluster + 1] = place;
    }
    cut_blocks(pairs, blocked);
    pairs->points = matrix_take_rows(arena, &unique->tree.points.exact, order, place);
    return arena_check(arena, error);
}

/* A place that no point is left for repeats one of the same cluster, which changes no maximum. */
static void fill_place(const PairwiseBlock *block, size_t layer, size_t lane) {
    const Pairwise *pairs = block->pairs;
    const size_t columns = pairs->points.columns;
    const bool spread = block->end - block->begin == 1;
    const size_t cluster = size_min(block->begin + lane, block->end - 1);
    const size_t member = spread ? layer * PANEL_LANES + lane : layer;
    const bool is_real = member < point_count(pairs, cluster);
    const size_t point = pairs->starts[cluster] + (is_real ? member : 0);

    panel_set(block->panels + layer * PANEL_LANES * columns, lane,
              matrix_row(&pairs->points, point), columns);
    block->shares[layer * PANEL_LANES + lane] = is_real ? pairs->shares[point] : 0;
}

Status pairwise_begin(const Pairwise *pairs, size_t index, Arena *arena, PairwiseBlock *block,
                      Error *error) {
    block->pairs = pairs;
    block->begin = pairs->block_starts[index];
    block->end = pairs->block_starts[index + 1];

    const size_t most = point_count(pairs, block->begin);
    block->layers = block->end - block->begin == 1 ? size_blocks(most, PANEL_LANES) : most;
    block->panels = matrix_create(arena, block->layers * PANEL_LANES, pairs->points.columns).values;
    block->shares = ARENA_ARRAY(arena, double, block->layers *PANEL_LANES);
    TRY(arena_check(arena, error));

    for (size_t place = 0; place < block->layers * PANEL_LANES; place++) {
        fill_place(block, place / PANEL_LANES, place % PANEL_LANES);
    }
    return STATUS_OK;
}

static void join_lanes(bool greatest, double *dissimilarities) {
    for (size_t lane = 1; lane < PANEL_LANES; lane++) {
        dissimilarities[0] = !greatest ? dissimilarities[0] + dissimilarities[lane]
                             : dissimilarities[lane] > dissimilarities[0] ? dissimilarities[lane]
                                                                          : dissimilarities[0];
    }
}

Status pairwise_measure(PairwiseBlock *block, size_t from, size_t to, Task *task) {
    const PairwiseKernels *kernels = KERNEL_CHOOSE(pairwise_kernels);
    block->from = from;
    memset(block->dissimilarities, 0, (to - from) * sizeof *block->dissimilarities);

    for (size_t layer = 0; layer < block->layers; layer++) {
        TRY(task_check(task));
        kernels->add_layer(block, layer, to);
    }
    if (block->pairs->greatest) {
        kernels->surrogates_to_distances(block, to);
    }
    for (size_t other = from; block->end - block->begin == 1 && other < to; other++) {
        join_lanes(block->pairs->greatest, block->dissimilarities[other - from]);
    }
    return STATUS_OK;
}
