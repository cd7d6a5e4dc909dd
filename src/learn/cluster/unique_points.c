#include "unique_points.h"

#include "base/macros.h"
#include "base/memory.h"

enum {
    LONGEST_LIST = 128, /* longer ones would take too much memory */
};

/* A generous bound on what any of the methods keeps for a row, and with a tree for each value. */
static const double bytes_per_row = 300;
static const double bytes_per_value = 36;

static Status plant_tree(Metric metric, const char *job, Arena *arena, UniquePoints *unique,
                         Task *task) {
    const Matrix *rows = &unique->distinct.matrix;
    TRY(memory_require((double)unique->rows *
                           (bytes_per_row + bytes_per_value * (double)rows->columns),
                       job, "Keep fewer rows with 'filter', or use kmeans.", &task->error));
    return kdtree_build(rows, metric, arena, &unique->tree, task);
}

static Status list_approximately(const NeighbourOptions *search, Arena *arena, UniquePoints *unique,
                                 Task *task) {
    const Matrix *rows = &unique->distinct.matrix;
    unique->tree = (KdTree){.points = {.rows = rows->rows,
                                       .columns = rows->columns,
                                       .metric = search->metric,
                                       .exact = *rows},
                            .rows = ARENA_ARRAY(arena, uint32_t, rows->rows)};
    TRY(neighbours_create(rows->rows, search->k, arena, &unique->lists, &task->error));
    for (uint32_t row = 0; row < rows->rows; row++) {
        unique->tree.rows[row] = row;
    }
    return neighbours_among_distinct(rows, search, &unique->lists, task);
}

Status unique_points_for_density(const Matrix *matrix, Metric metric, size_t min_samples,
                                 bool exact, const char *job, Arena *arena, UniquePoints *unique,
                                 Task *task) {
    if (matrix->rows == 0) {
        return FAIL(&task->error, "%s needs rows to work on, and there are none.", job);
    }
    Matrix prepared;
    *unique = (UniquePoints){.rows = matrix->rows};
    TRY(metric_prepare(metric, matrix, arena, &prepared, task));
    TRY(distinct_find(&prepared, arena, &unique->distinct, task));
    unique->count = unique->distinct.matrix.rows;

    const NeighbourOptions search = {size_max(min_samples - 1, NEIGHBOURS_SHARED), metric,
                                     exact || min_samples > LONGEST_LIST ? NEIGHBOURS_EXACT
                                                                         : NEIGHBOURS_FOR_GROUPS};
    TRY(neighbours_are_approximate(&unique->distinct.matrix, &search)
            ? list_approximately(&search, arena, unique, task)
            : plant_tree(metric, job, arena, unique, task));

    unique->totals = ARENA_ARRAY(arena, uint32_t, unique->count + 1);
    TRY(arena_check(arena, &task->error));
    for (size_t point = 0; point < unique->count; point++) {
        unique->totals[point + 1] =
            unique->totals[point] + distinct_copies(&unique->distinct, unique->tree.rows[point]);
    }
    return STATUS_OK;
}

Status unique_points_build(const Matrix *matrix, Metric metric, const char *job, Arena *arena,
                           UniquePoints *unique, Task *task) {
    return unique_points_for_density(matrix, metric, 1, true, job, arena, unique, task);
}

static Status search_tree(const KdTree *tree, const Neighbours *found, Task *task) {
    SCRATCH(scratch);
    KdTree renumbered = *tree;
    renumbered.rows = ARENA_ARRAY(scratch, uint32_t, tree->points.rows);
    TRY(arena_check(scratch, &task->error));
    for (uint32_t position = 0; position < tree->points.rows; position++) {
        renumbered.rows[position] = position;
    }
    return kdtree_nearest(&renumbered, NULL, found->k, found->indices, found->distances, task);
}

Status unique_points_neighbours(const UniquePoints *unique, Neighbours *found, Task *task) {
    const KdTree *tree = &unique->tree;
    const Metric metric = tree->points.metric;
    if (!metric_is_general(metric) && !neighbours_are_scanned(&unique->distinct.matrix, metric)) {
        return search_tree(tree, found, task);
    }

    /* By row, as other methods ask for it, so that the one search serves them all. */
    SCRATCH(scratch);
    Neighbours by_row;
    uint32_t *positions = ARENA_ARRAY(scratch, uint32_t, unique->count);
    TRY(neighbours_create(unique->count, found->k, scratch, &by_row, &task->error));
    TRY(neighbours_among_distinct(&unique->distinct.matrix, &(NeighbourOptions){found->k, metric},
                                  &by_row, task));
    for (uint32_t position = 0; position < unique->count; position++) {
        positions[tree->rows[position]] = position;
    }
    for (size_t place = 0; place < unique->count * found->k; place++) {
        const size_t source = tree->rows[place / found->k] * found->k + place % found->k;
        found->indices[place] = positions[by_row.indices[source]];
        found->distances[place] = by_row.distances[source];
    }
    return STATUS_OK;
}
