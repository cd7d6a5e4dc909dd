#include "layout.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "learn/judge/draw.h"

enum {
    BLOCK_ROWS = 4096,
};

/* However long the table, a sample has this share of the rows that would be scored exactly. */
static const double LEAST_SAMPLE_SHARE = 0.02;

/* By the first clustering's labels, then the second's, and so on. */
static Status sort_by_labels(const Clustering *clusterings, size_t count, size_t rows,
                             uint32_t *order, Task *task) {
    SCRATCH(scratch);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * rows);
    uint32_t *spare = ARENA_ARRAY(scratch, uint32_t, rows);
    TRY(arena_check(scratch, &task->error));

    for (size_t row = 0; row < rows; row++) {
        order[row] = (uint32_t)row;
    }
    for (size_t clustering = count; clustering-- > 0;) {
        TRY(task_check(task));
        for (size_t index = 0; index < rows; index++) {
            keys[index] = (uint64_t)clusterings[clustering].labels[order[index]];
        }
        sort_pairs(keys, order, rows, keys + rows, spare);
    }
    return STATUS_OK;
}

static bool always_together(const Clustering *clusterings, size_t count, size_t first,
                            size_t second) {
    for (size_t clustering = 0; clustering < count; clustering++) {
        if (clusterings[clustering].labels[first] != clusterings[clustering].labels[second]) {
            return false;
        }
    }
    return true;
}

static Status find_runs(const Clustering *clusterings, size_t count, const uint32_t *order,
                        size_t rows, Arena *arena, SilhouetteLayout *layout, Error *error) {
    Runs *runs = &layout->runs;
    *runs = (Runs){.clusterings = count, .starts = ARENA_ARRAY(arena, uint32_t, rows + 1)};
    runs->firsts = ARENA_ARRAY(arena, uint32_t, size_blocks(rows, SILHOUETTE_BLOCK) + 1);
    layout->first_slots = ARENA_ARRAY(arena, size_t, count);
    TRY(arena_check(arena, error));

    for (size_t index = 0; index < rows; index++) {
        if (index % SILHOUETTE_BLOCK == 0 ||
            !always_together(clusterings, count, order[index - 1], order[index])) {
            runs->starts[runs->count++] = (uint32_t)index;
            runs->firsts[index / SILHOUETTE_BLOCK + 1] = (uint32_t)runs->count;
        }
    }
    runs->starts[runs->count] = (uint32_t)rows;

    runs->slots = arena_allocate(arena, runs->count, count * sizeof *runs->slots);
    TRY(arena_check(arena, error));
    for (size_t clustering = 0; clustering < count; clustering++) {
        layout->first_slots[clustering] = layout->slot_count;
        for (size_t run = 0; run < runs->count; run++) {
            const int32_t label = clusterings[clustering].labels[order[runs->starts[run]]];
            runs->slots[run * count + clustering] = (uint32_t)layout->slot_count + (uint32_t)label;
        }
        layout->slot_count += clusterings[clustering].clusters + 1;
    }
    return STATUS_OK;
}

typedef struct Packing {
    Matrix taken;
    const SplitPoints *split;
} Packing;

static Status keep_remainders(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Packing *packing = context;
    const Points *points = &packing->split->points;
    for (size_t row = begin; row < end; row++) {
        const float *packed = points_at(points, row);
        float *remainders = packing->split->remainders + (packed - points->values);
        for (size_t column = 0; column < points->columns; column++) {
            const double value =
                (matrix_row(&packing->taken, row)[column] - points->centre[column]) * points->scale;
            remainders[column * POINTS_BLOCK] =
                (float)(value - (double)packed[column * POINTS_BLOCK]);
        }
    }
    return STATUS_OK;
}

/* Packs the given rows, like `model` unless that is NULL. */
static Status pack_split(const Matrix *prepared, const uint32_t *rows, size_t count, Metric metric,
                         const Points *model, Arena *arena, SplitPoints *split, Task *task) {
    SCRATCH(scratch);
    const bool general = metric_is_general(metric);
    Matrix taken;
    TRY(matrix_take_rows_large(prepared, rows, count, general ? arena : scratch, &taken, task));

    Points *points = &split->points;
    TRY(model == NULL ? points_pack(&taken, metric, arena, points, task)
                      : points_pack_like(model, &taken, arena, points, task));
    if (general) {
        return points_lay_panels(points, arena, task);
    }
    points->exact = (Matrix){0};
    split->remainders = arena_allocate(arena, points->padded_rows, taken.columns * sizeof(float));
    TRY(arena_check(arena, &task->error));
    Packing packing = {taken, split};
    return parallel_blocks(task, count, BLOCK_ROWS, keep_remainders, &packing);
}

static size_t sample_size(size_t rows, const SilhouetteOptions *options) {
    const double exact =
        options->exact_rows > 0 ? (double)options->exact_rows : (double)SILHOUETTE_EXACT_ROWS;
    const double share = fmax(exact / (double)rows, LEAST_SAMPLE_SHARE);
    return (double)rows <= exact ? rows : (size_t)ceil(exact * share);
}

Status silhouette_lay_out(const Matrix *matrix, const Clustering *clusterings, size_t count,
                          const SilhouetteOptions *options, Arena *arena, SilhouetteLayout *layout,
                          Task *task) {
    const size_t rows = matrix->rows;
    uint32_t *order = ARENA_ARRAY(arena, uint32_t, rows);
    TRY(arena_check(arena, &task->error));

    *layout = (SilhouetteLayout){.query_rows = order};
    TRY(sort_by_labels(clusterings, count, rows, order, task));
    TRY(task_check(task));
    TRY(find_runs(clusterings, count, order, rows, arena, layout, &task->error));
    float *weights = options->weights != NULL ? ARENA_ARRAY(arena, float, rows) : NULL;
    for (size_t index = 0; weights != NULL && index < rows; index++) {
        weights[index] = (float)options->weights[order[index]];
    }
    layout->runs.weights = weights;

    SCRATCH(scratch);
    const Metric metric = metric_for_rows(options->metric, matrix);
    Matrix prepared;
    TRY(metric_prepare(metric, matrix, scratch, &prepared, task));
    TRY(pack_split(&prepared, order, rows, metric, NULL, arena, &layout->targets, task));

    const size_t sampled = sample_size(rows, options);
    if (sampled == rows) {
        layout->queries = layout->targets;
        return STATUS_OK;
    }

    Random random = random_stream(options->seed, 0);
    layout->query_rows = draw_split(arena, &random, rows, sampled);
    TRY(arena_check(arena, &task->error));
    for (size_t query = 0; query < sampled; query++) {
        layout->query_rows[query] = order[layout->query_rows[query]];
    }
    return pack_split(&prepared, layout->query_rows, sampled, metric, &layout->targets.points,
                      arena, &layout->queries, task);
}
