#include "num/kdtree.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "shared_screen.h"

enum {
    SPREAD_SAMPLE = 48,
    BLOCK_ROWS = 4096,
};

typedef struct Build {
    const Matrix *matrix;
    KdTree *tree;
    Matrix ordered;
    uint64_t *keys; /* a value's leading bits above its row, so that no two are equal */
    size_t first_node;
} Build;

/* The less that boxes can prune, the more rows should share the price of testing one. */
static size_t leaf_size(size_t columns) {
    return (size_t)POINTS_PADDING * (columns <= 4 ? 1 : columns <= 12 ? 2 : columns <= 24 ? 4 : 8);
}

/* Gives every leaf but the last exactly `size` rows, so that tiles never straddle two. */
static void lay_out(const KdTree *tree, size_t rows, size_t size) {
    KdNode *nodes = tree->nodes;
    for (size_t node = 2 * tree->leaves - 1; node >= KD_ROOT; node--) {
        nodes[node].end =
            node >= tree->leaves ? (uint32_t)size : nodes[2 * node].end + nodes[2 * node + 1].end;
    }

    nodes[KD_ROOT].end = (uint32_t)rows;
    for (size_t node = KD_ROOT; node < tree->leaves; node++) {
        const uint32_t middle = nodes[node].begin + nodes[2 * node].end;
        nodes[2 * node] = (KdNode){.begin = nodes[node].begin, .end = middle};
        nodes[2 * node + 1] = (KdNode){.begin = middle, .end = nodes[node].end};
    }
}

/* By the variance of a sample: answers on one scale all have the same range. */
static size_t widest_column(const Matrix *matrix, const uint32_t *rows, size_t count) {
    const size_t taken = size_min(count, SPREAD_SAMPLE);
    const double *sample[SPREAD_SAMPLE];
    for (size_t index = 0; index < taken; index++) {
        sample[index] = matrix_row(matrix, rows[index * count / taken]);
    }

    size_t widest = 0;
    double widest_spread = 0;
    for (size_t column = 0; column < matrix->columns; column++) {
        double sum = 0;
        double squares = 0;
        for (size_t index = 1; index < taken; index++) {
            const double offset = sample[index][column] - sample[0][column];
            sum += offset;
            squares += offset * offset;
        }
        const double spread = squares - sum * sum / (double)taken;
        if (spread > widest_spread) {
            widest = column;
            widest_spread = spread;
        }
    }
    return widest;
}

/* The median of three keys from scattered places. */
static uint64_t choose_pivot(const uint64_t *keys, size_t count) {
    const size_t third = count / 3;
    const size_t offset = (size_t)(((keys[0] * 0x9E3779B97F4A7C15U) >> 32) * third >> 32);
    const uint64_t first = keys[offset];
    const uint64_t second = keys[offset + third];
    const uint64_t last = keys[offset + 2 * third];
    const uint64_t low = first < second ? first : second;
    const uint64_t high = first < second ? second : first;
    return last < low ? low : last > high ? high : last;
}

/* Moves the `wanted` smallest of these different keys to the front: quickselect, without branches
 * in its inner loop. */
static void bring_forward(uint64_t *keys, size_t count, size_t wanted) {
    while (wanted > 0 && wanted < count) {
        const uint64_t pivot =
            count > 2 ? choose_pivot(keys, count) : keys[keys[0] < keys[1] ? 1 : 0];
        size_t below = 0;
        for (size_t index = 0; index < count; index++) {
            const uint64_t key = keys[index];
            keys[index] = keys[below];
            keys[below] = key;
            below += key < pivot;
        }

        if (wanted <= below) {
            count = below;
        } else {
            keys += below;
            count -= below;
            wanted -= below;
        }
    }
}

static Status split_nodes(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Build *build = context;
    for (size_t index = build->first_node + begin; index < build->first_node + end; index++) {
        KdNode *node = &build->tree->nodes[index];
        const size_t count = node->end - node->begin;
        uint32_t *rows = build->tree->rows + node->begin;
        uint64_t *keys = build->keys + node->begin;

        /* Measured from a row of the node, 32 bits tell its values apart wherever it lies. */
        const size_t column = widest_column(build->matrix, rows, count);
        const double origin = matrix_row(build->matrix, rows[count / 2])[column];
        for (size_t place = 0; place < count; place++) {
            const double value = matrix_row(build->matrix, rows[place])[column];
            keys[place] = (sort_key(value - origin) & ~(uint64_t)UINT32_MAX) | rows[place];
        }

        bring_forward(keys, count, build->tree->nodes[2 * index].end - node->begin);
        for (size_t place = 0; place < count; place++) {
            rows[place] = (uint32_t)keys[place];
        }
        node->split_column = (uint32_t)column;
    }
    return STATUS_OK;
}

static void widen_box(double *box, const double *row, size_t columns) {
    for (size_t column = 0; column < columns; column++) {
        box[2 * column] = row[column] < box[2 * column] ? row[column] : box[2 * column];
        box[2 * column + 1] = row[column] > box[2 * column + 1] ? row[column] : box[2 * column + 1];
    }
}

static Status fill_leaves(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Build *build = context;
    const KdTree *tree = build->tree;
    const size_t columns = build->matrix->columns;

    for (size_t leaf = tree->leaves + begin; leaf < tree->leaves + end; leaf++) {
        double *box = tree->boxes + 2 * leaf * columns;
        for (size_t column = 0; column < columns; column++) {
            box[2 * column] = (double)INFINITY;
            box[2 * column + 1] = -(double)INFINITY;
        }
        for (size_t place = tree->nodes[leaf].begin; place < tree->nodes[leaf].end; place++) {
            const double *row = matrix_row(build->matrix, tree->rows[place]);
            memcpy(matrix_row(&build->ordered, place), row, columns * sizeof *row);
            widen_box(box, row, columns);
        }
    }
    return STATUS_OK;
}

static void join_boxes(const KdTree *tree) {
    for (size_t node = tree->leaves - 1; node >= KD_ROOT; node--) {
        double *box = kdtree_box(tree, node);
        const double *left = kdtree_box(tree, 2 * node);
        const double *right = kdtree_box(tree, 2 * node + 1);
        for (size_t low = 0; low < 2 * tree->points.columns; low += 2) {
            box[low] = left[low] < right[low] ? left[low] : right[low];
            box[low + 1] = left[low + 1] > right[low + 1] ? left[low + 1] : right[low + 1];
        }
    }
}

static float largest_in(const KdNode *node, const float *values) {
    float largest = 0;
    for (size_t position = node->begin; position < node->end; position++) {
        largest = values[position] > largest ? values[position] : largest;
    }
    return largest;
}

Status kdtree_build(const Matrix *prepared, Metric metric, Arena *arena, KdTree *tree, Task *task) {
    SCRATCH(scratch);
    const size_t size = metric_is_general(metric) ? prepared->rows : leaf_size(prepared->columns);
    const size_t leaves = size_blocks(prepared->rows, size);
    *tree = (KdTree){
        .rows = ARENA_ARRAY(arena, uint32_t, prepared->rows),
        .leaves = leaves,
        .nodes = ARENA_ARRAY(arena, KdNode, 2 * leaves),
        .boxes = ARENA_ARRAY(arena, double, 4 * leaves * prepared->columns),
    };
    TRY(arena_check(arena, &task->error));
    lay_out(tree, prepared->rows, size);
    for (size_t row = 0; row < prepared->rows; row++) {
        tree->rows[row] = (uint32_t)row;
    }
    if (metric_is_general(metric)) {
        TRY(shared_screen_build(prepared, metric, arena, &tree->screen, task));
        return points_pack(prepared, metric, arena, &tree->points, task);
    }

    Build build = {
        .matrix = prepared,
        .tree = tree,
        .ordered = matrix_create(arena, prepared->rows, prepared->columns),
        .keys = ARENA_ARRAY(scratch, uint64_t, prepared->rows),
    };
    TRY(arena_check(arena, &task->error));
    TRY(arena_check(scratch, &task->error));
    for (build.first_node = KD_ROOT; build.first_node < leaves; build.first_node *= 2) {
        const size_t count = size_min(build.first_node, leaves - build.first_node);
        const size_t block = size_blocks(BLOCK_ROWS * build.first_node, prepared->rows);
        TRY(parallel_blocks(task, count, block, split_nodes, &build));
    }

    TRY(parallel_blocks(task, leaves, BLOCK_ROWS / size, fill_leaves, &build));
    TRY(points_pack(&build.ordered, metric, arena, &tree->points, task));
    join_boxes(tree);
    for (size_t leaf = leaves; leaf < 2 * leaves; leaf++) {
        tree->nodes[leaf].largest_norm = largest_in(&tree->nodes[leaf], tree->points.norms);
    }
    return STATUS_OK;
}

static int32_t common_group(int32_t first, int32_t second) {
    if (first == second || second == KD_HIDDEN) {
        return first;
    }
    return first == KD_HIDDEN ? second : KD_MIXED;
}

void kdtree_set_groups(KdTree *tree, int32_t *groups) {
    KdNode *nodes = tree->nodes;
    tree->groups = groups;
    for (size_t leaf = tree->leaves; leaf < 2 * tree->leaves; leaf++) {
        int32_t group = KD_HIDDEN;
        for (size_t place = nodes[leaf].begin; place < nodes[leaf].end && group != KD_MIXED;
             place++) {
            group = common_group(group, groups[place]);
        }
        nodes[leaf].group = group;
    }
    for (size_t node = tree->leaves - 1; node >= KD_ROOT; node--) {
        nodes[node].group = common_group(nodes[2 * node].group, nodes[2 * node + 1].group);
    }
}

void kdtree_set_weights(KdTree *tree, float *weights) {
    KdNode *nodes = tree->nodes;
    tree->weights = weights;
    for (size_t node = 2 * tree->leaves - 1; node >= KD_ROOT; node--) {
        nodes[node].largest_weight =
            node >= tree->leaves
                ? largest_in(&nodes[node], weights)
                : fmaxf(nodes[2 * node].largest_weight, nodes[2 * node + 1].largest_weight);
    }
}

void kdtree_moved(KdTree *tree, size_t position) {
    Points *points = &tree->points;
    const double *row = kdtree_row(tree, position);
    size_t node = KD_ROOT;

    widen_box(kdtree_box(tree, node), row, points->columns);
    while (node < tree->leaves) {
        node = 2 * node + (position >= tree->nodes[2 * node].end);
        widen_box(kdtree_box(tree, node), row, points->columns);
    }

    const float norm = points_pack_row(points, row, points_at(points, position));
    points->norms[position] = norm;
    points->largest_norm = fmaxf(points->largest_norm, norm);
    tree->nodes[node].largest_norm = fmaxf(tree->nodes[node].largest_norm, norm);
}
