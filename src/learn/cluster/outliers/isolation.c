/* Trees are stored full, as heaps: node i has the children 2 i and 2 i + 1, and one that is not
 * split sends every row left. So each row takes the same number of steps, without a branch. */
#include "base/elementary.h"
#include "learn/cluster/outliers.h"

#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "null_scores.h"
#include "num/quantile.h"

#include <float.h>

enum {
    ROWS_ABREAST = 8, /* their steps overlap in the processor */
    BLOCK_ROWS = 512,
};

static const double euler_gamma = 0.5772156649015329;

typedef struct Node {
    double value; /* where it splits, or in the last level the length of the path to it */
    uint32_t column;
    uint32_t count; /* of the sample's rows */
} Node;

typedef struct Forest {
    const Matrix *matrix;
    const IsolationOptions *options;
    size_t depth;
    Node *nodes;
    double *scores;
} Forest;

static Node *tree_at(const Forest *forest, size_t tree) {
    return forest->nodes + (tree << (forest->depth + 1));
}

/* The mean depth at which `count` rows would be isolated, were the tree grown on. */
static double expected_depth(size_t count) {
    const double others = (double)count - 1;
    return count <= 2 ? count == 2
                      : 2 * (real_log(others) + euler_gamma) - 2 * others / (double)count;
}

/* Floyd's sample without replacement. `taken` has a bit for each row, and starts clear. */
static void draw_sample(Random *random, size_t rows, size_t count, uint8_t *taken,
                        uint32_t *sample) {
    for (size_t last = rows - count; last < rows; last++) {
        const size_t drawn = random_below(random, last + 1);
        const size_t row = (taken[drawn / 8] >> drawn % 8 & 1) != 0 ? last : drawn;
        taken[row / 8] |= (uint8_t)(1 << row % 8);
        *sample++ = (uint32_t)row;
    }
}

/* Splits at a random place in a random column that varies; returns how many rows go left. */
static size_t split_node(const Matrix *matrix, Random *random, uint32_t *columns, uint32_t *rows,
                         Node *node) {
    node->value = DBL_MAX;
    for (size_t untried = matrix->columns; node->count > 1 && untried > 0; untried--) {
        const size_t pick = random_below(random, untried);
        const uint32_t column = columns[pick];
        columns[pick] = columns[untried - 1];
        columns[untried - 1] = column;

        double low = (double)INFINITY;
        double high = -(double)INFINITY;
        for (size_t index = 0; index < node->count; index++) {
            const double value = matrix_row(matrix, rows[index])[column];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        if (low < high) {
            const double place = low + random_uniform(random) * (high - low);
            node->value = place < high ? place : low;
            node->column = column;
            break;
        }
    }

    size_t left = 0;
    for (size_t index = 0; index < node->count; index++) {
        const uint32_t row = rows[index];
        rows[index] = rows[left];
        rows[left] = row;
        left += matrix_row(matrix, row)[node->column] <= node->value;
    }
    return left;
}

static Status grow_tree(void *context, size_t tree, Task *task) {
    SCRATCH(scratch);
    const Forest *forest = context;
    const Matrix *matrix = forest->matrix;
    const size_t sample = forest->options->sample;
    uint8_t *taken = ARENA_ARRAY(scratch, uint8_t, size_blocks(matrix->rows, 8));
    uint32_t *rows = ARENA_ARRAY(scratch, uint32_t, sample);
    uint32_t *columns = ARENA_ARRAY(scratch, uint32_t, matrix->columns);
    TRY(arena_check(scratch, &task->error));

    Random random = random_stream(forest->options->seed, tree);
    draw_sample(&random, matrix->rows, sample, taken, rows);
    random_permutation(&random, columns, matrix->columns);

    /* Until a node is split, its value is the number of real splits above it. */
    Node *nodes = tree_at(forest, tree);
    const size_t last_level = (size_t)1 << forest->depth;
    nodes[1].count = (uint32_t)sample;
    for (size_t index = 1, begin = 0; index < last_level; index++) {
        Node *node = &nodes[index];
        const double above = node->value;
        const uint32_t left = (uint32_t)split_node(matrix, &random, columns, rows + begin, node);
        const double length = above + (left < node->count);
        nodes[2 * index] = (Node){.value = length, .count = left};
        nodes[2 * index + 1] = (Node){.value = length, .count = node->count - left};
        begin = (begin + node->count) % sample;
    }
    for (size_t index = last_level; index < 2 * last_level; index++) {
        nodes[index].value += expected_depth(nodes[index].count);
    }
    return STATUS_OK;
}

static inline size_t step(const Node *nodes, size_t index, const double *row) {
    return 2 * index + (row[nodes[index].column] > nodes[index].value);
}

static void add_lengths(const Forest *forest, const Node *nodes, size_t first) {
    const double *rows = matrix_row(forest->matrix, first);
    const size_t columns = forest->matrix->columns;
    size_t places[ROWS_ABREAST] = {1, 1, 1, 1, 1, 1, 1, 1};

    for (size_t level = 0; level < forest->depth; level++) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < ROWS_ABREAST; lane++) {
            places[lane] = step(nodes, places[lane], rows + lane * columns);
        }
    }
#pragma GCC unroll 8
    for (size_t lane = 0; lane < ROWS_ABREAST; lane++) {
        forest->scores[first + lane] += nodes[places[lane]].value;
    }
}

static Status score_rows(void *context, size_t begin, size_t end, Task *task) {
    const Forest *forest = context;
    for (size_t tree = 0; tree < forest->options->trees; tree++) {
        TRY(task_check(task));
        const Node *nodes = tree_at(forest, tree);
        size_t row = begin;
        for (; row + ROWS_ABREAST <= end; row += ROWS_ABREAST) {
            add_lengths(forest, nodes, row);
        }
        for (; row < end; row++) {
            size_t place = 1;
            for (size_t level = 0; level < forest->depth; level++) {
                place = step(nodes, place, matrix_row(forest->matrix, row));
            }
            forest->scores[row] += nodes[place].value;
        }
    }

    const double typical = (double)forest->options->trees * expected_depth(forest->options->sample);
    for (size_t row = begin; row < end; row++) {
        forest->scores[row] = real_exp2(-forest->scores[row] / typical);
    }
    return STATUS_OK;
}

static void explain(const Forest *forest, const double *row, double *blame) {
    for (size_t tree = 0; tree < forest->options->trees; tree++) {
        const Node *nodes = tree_at(forest, tree);
        for (size_t level = 0, place = 1; level < forest->depth; level++) {
            const size_t next = step(nodes, place, row);
            const double excess = real_log2((double)nodes[place].count / nodes[next].count) - 1;
            if (excess > 0 && isfinite(excess)) {
                blame[nodes[place].column] +=
                    (next % 2 == 1 ? excess : -excess) / (double)forest->options->trees;
            }
            place = next;
        }
    }
}

static size_t depth_for(size_t sample) {
    size_t depth = 0;
    while ((size_t)1 << depth < sample) {
        depth++;
    }
    return depth;
}

/* `scores` start at zero. */
static Status run_forest(const Matrix *matrix, const IsolationOptions *options, double *scores,
                         Arena *arena, Forest *forest, Task *task) {
    *forest = (Forest){matrix, options, depth_for(options->sample)};
    const size_t node_count = options->trees << (forest->depth + 1);
    TRY(memory_require((double)node_count * (sizeof(Node) + 3 * sizeof(double)),
                       "This isolation forest", "Lower n_estimators or max_samples.",
                       &task->error));
    forest->nodes = ARENA_ARRAY(arena, Node, node_count);
    forest->scores = scores;
    TRY(arena_check(arena, &task->error));

    TRY(parallel_each_staged(task, "growing trees", options->trees, grow_tree, forest));
    TRY(parallel_blocks_staged(task, "scoring rows", matrix->rows, BLOCK_ROWS, score_rows, forest));
    return STATUS_OK;
}

static Status find_middle(const double *scores, size_t count, double *median, double *range,
                          Error *error) {
    SCRATCH(scratch);
    double *copy = ARENA_COPY(scratch, double, scores, count);
    TRY(arena_check(scratch, error));
    *median = quantile_select(copy, count, 0.5);
    *range = quantile_select(copy, count, 0.75);
    *range -= quantile_select(copy, count, 0.25);
    return STATUS_OK;
}

/* In interquartile ranges above the median. */
static Status score_cloud(const void *options, const Matrix *cloud, double *scores, Task *task) {
    SCRATCH(scratch);
    Forest forest;
    double median;
    double range;
    TRY(run_forest(cloud, options, scores, scratch, &forest, task));
    TRY(find_middle(scores, cloud->rows, &median, &range, &task->error));
    for (size_t row = 0; row < cloud->rows; row++) {
        scores[row] = range > 0 ? (scores[row] - median) / range : 0;
    }
    return STATUS_OK;
}

/* Bounded or tied values all score higher than normal ones, so the limit is set from the scores'
 * own median and spread, and normal data only say how many spreads away. */
static Status find_fence(const Forest *forest, double *fence, Task *task) {
    const IsolationOptions *options = forest->options;
    const size_t rows = size_min(forest->matrix->rows, size_max(NULL_SCORES, options->sample));
    double width;
    double median;
    double range;
    TRY(null_scores_limit(forest->matrix, &(NullModel){rows, options->seed, options, score_cloud},
                          &width, task));
    TRY(find_middle(forest->scores, forest->matrix->rows, &median, &range, &task->error));
    *fence = median + width * range;
    return STATUS_OK;
}

static Status list_top(const Forest *forest, size_t listed, Arena *arena, Outliers *outliers,
                       Task *task) {
    TRY(outliers_rank(forest->matrix, listed, arena, outliers, &task->error));
    for (size_t rank = 0; rank < outliers->blame.rows; rank++) {
        TRY(task_check(task));
        explain(forest, matrix_row(forest->matrix, outliers->top[rank]),
                matrix_row(&outliers->blame, rank));
    }
    return STATUS_OK;
}

/* The parts of the nodes, with a row for each tree. */
typedef struct SavedForest {
    double threshold;
    size_t sample;
    Matrix values;
    Matrix columns;
    Matrix counts;
} SavedForest;

static Status keep_forest(const Forest *forest, Arena *arena, Model *model, Error *error) {
    const size_t trees = forest->options->trees;
    const size_t width = (size_t)2 << forest->depth;
    const SavedForest saved = {0, forest->options->sample, matrix_create(arena, trees, width),
                               matrix_create(arena, trees, width),
                               matrix_create(arena, trees, width)};
    *model = (Model){&isolation_model_type, ARENA_COPY(arena, SavedForest, &saved, 1),
                     forest->matrix->columns, 1};
    TRY(arena_check(arena, error));
    for (size_t node = 0; node < trees * width; node++) {
        saved.values.values[node] = forest->nodes[node].value;
        saved.columns.values[node] = forest->nodes[node].column;
        saved.counts.values[node] = forest->nodes[node].count;
    }
    return STATUS_OK;
}

Status outliers_isolation(const Matrix *matrix, const IsolationOptions *options, size_t listed,
                          Arena *arena, Outliers *outliers, Task *task) {
    SCRATCH(scratch);
    *outliers = (Outliers){.scores = ARENA_ARRAY(arena, double, matrix->rows)};
    TRY(arena_check(arena, &task->error));

    Forest forest;
    TRY(run_forest(matrix, options, outliers->scores, scratch, &forest, task));
    TRY(find_fence(&forest, &outliers->threshold, task));
    TRY(keep_forest(&forest, arena, &outliers->fitted, &task->error));
    return list_top(&forest, listed, arena, outliers, task);
}

static Status score_others(const void *parameters, const Matrix *matrix, size_t listed,
                           Arena *arena, Outliers *outliers, Task *task) {
    SCRATCH(scratch);
    const SavedForest *saved = parameters;
    const IsolationOptions options = {saved->values.rows, saved->sample};
    const size_t node_count = saved->values.rows * saved->values.columns;
    *outliers = (Outliers){ARENA_ARRAY(arena, double, matrix->rows), saved->threshold};
    Forest forest = {matrix, &options, depth_for(saved->sample),
                     ARENA_ARRAY(scratch, Node, node_count), outliers->scores};
    TRY(arena_check(arena, &task->error));
    TRY(arena_check(scratch, &task->error));

    for (size_t node = 0; node < node_count; node++) {
        forest.nodes[node] =
            (Node){saved->values.values[node], (uint32_t)saved->columns.values[node],
                   (uint32_t)saved->counts.values[node]};
    }
    TRY(parallel_blocks_staged(task, "scoring rows", matrix->rows, BLOCK_ROWS, score_rows,
                               &forest));
    return list_top(&forest, listed, arena, outliers, task);
}

static Status check_trees(void *parameters, size_t inputs, UNUSED Arena *arena, Task *task) {
    const SavedForest *saved = parameters;
    bool fits = saved->sample >= 2 && saved->values.rows > 0 &&
                saved->values.columns == (size_t)2 << depth_for(saved->sample);
    for (size_t node = 0; fits && node < saved->values.rows * saved->values.columns; node++) {
        fits = saved->columns.values[node] < (double)inputs &&
               saved->counts.values[node] <= (double)saved->sample;
    }
    return fits ? STATUS_OK : MODEL_DAMAGED(&task->error, "sample", "does not suit its trees");
}

const ModelType isolation_model_type = {
    .name = "isolation_forest",
    .size = sizeof(SavedForest),
    .fields =
        (const ModelField[]){
            {"threshold", MODEL_NUMBER, offsetof(SavedForest, threshold)},
            {"sample", MODEL_COUNT, offsetof(SavedForest, sample)},
            {"values", MODEL_MATRIX, offsetof(SavedForest, values), .length = MODEL_ROWS,
             .columns = MODEL_WIDTH},
            {"columns", MODEL_MATRIX, offsetof(SavedForest, columns), .length = MODEL_ROWS,
             .columns = MODEL_WIDTH, .nonnegative = true},
            {"counts", MODEL_MATRIX, offsetof(SavedForest, counts), .length = MODEL_ROWS,
             .columns = MODEL_WIDTH, .nonnegative = true},
            {0},
        },
    .score = score_others,
    .score_name = "isolation score",
    .complete = check_trees,
};
