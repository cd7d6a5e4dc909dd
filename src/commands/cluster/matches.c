#include "commands/matches.h"

#include "base/macros.h"
#include "base/sort.h"

size_t matches_place(const Space *space, size_t position) {
    size_t place = 0;
    while (place < space->sample.matrix.rows && space->rows[place] != position) {
        place++;
    }
    return place;
}

Status matches_find(const Space *space, Metric metric, size_t row, size_t most, Arena *arena,
                    Matches *matches, Task *task) {
    SCRATCH(scratch);
    const size_t rows = space->sample.matrix.rows;
    Matrix prepared;
    TRY(metric_prepare(metric, &space->sample.matrix, scratch, &prepared, task));

    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * rows);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, 2 * rows);
    double *distances = ARENA_ARRAY(scratch, double, rows);
    matches->count = size_min(most + 1, rows);
    matches->distances = ARENA_ARRAY(arena, double, matches->count);
    TRY(arena_check(scratch, &task->error));

    /* One row against the rest is a single pass, which no tree would beat. */
    for (uint32_t other = 0; other < rows; other++) {
        distances[other] = metric_distance(metric, matrix_row(&prepared, row),
                                           matrix_row(&prepared, other), prepared.columns);
        keys[other] = space->rows[other];
        order[other] = other;
    }
    sort_pairs(keys, order, rows, keys + rows, order + rows);
    for (size_t place = 0; place < rows; place++) {
        keys[place] = order[place] == row ? 0 : sort_key(distances[order[place]]);
    }
    sort_pairs(keys, order, rows, keys + rows, order + rows);

    matches->rows = ARENA_COPY(arena, uint32_t, order, matches->count);
    TRY(arena_check(arena, &task->error));
    for (size_t rank = 0; rank < matches->count; rank++) {
        matches->distances[rank] = distances[order[rank]];
    }
    return STATUS_OK;
}
