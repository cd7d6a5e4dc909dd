#include "learn/reduce/embedding.h"

#include "learn/reduce/mds.h"
#include "learn/reduce/pca.h"

Status embedding_rows(const Matrix *matrix, Metric metric, Arena *arena, EmbeddingRows *rows,
                      Task *task) {
    *rows = (EmbeddingRows){.metric = metric, .given = *matrix};
    TRY(metric_prepare(metric, matrix, arena, &rows->prepared, task));
    return distinct_find(&rows->prepared, arena, &rows->distinct, task);
}

Status embedding_neighbours(const EmbeddingRows *rows, size_t k, NeighbourUse use, Arena *arena,
                            Neighbours *nearest, Task *task) {
    TRY(neighbours_create(embedding_points(rows), k, arena, nearest, &task->error));
    TRY(neighbours_among_distinct(&rows->distinct.matrix, &(NeighbourOptions){k, rows->metric, use},
                                  nearest, task));
    neighbours_convert_surrogates(rows->metric, nearest);
    return STATUS_OK;
}

Status embedding_sketch(const EmbeddingRows *rows, size_t count, Arena *arena, Matrix *scores,
                        Task *task) {
    if (!metric_is_general(rows->metric)) {
        return pca_sketch(&rows->distinct.matrix, count, arena, scores, task);
    }
    SCRATCH(scratch);
    const size_t points = embedding_points(rows);
    uint32_t *firsts = ARENA_ARRAY(scratch, uint32_t, points);
    TRY(arena_check(scratch, &task->error));
    for (size_t point = 0; point < points; point++) {
        firsts[point] = distinct_first(&rows->distinct, point);
    }
    const Matrix taken =
        points == rows->given.rows
            ? rows->given
            : metric_take_rows(rows->metric, scratch, &rows->given, firsts, points);
    TRY(arena_check(scratch, &task->error));
    return mds_sketch(&taken, rows->metric, count, arena, scores, task);
}
