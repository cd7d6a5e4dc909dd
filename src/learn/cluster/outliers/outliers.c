#include "learn/cluster/outliers.h"

#include "base/macros.h"
#include "base/sort.h"

Status outliers_rank(const Matrix *matrix, size_t listed, Arena *arena, Outliers *outliers,
                     Error *error) {
    SCRATCH(scratch);
    const size_t rows = matrix->rows;
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * rows);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, 2 * rows);
    TRY(arena_check(scratch, error));

    for (uint32_t row = 0; row < rows; row++) {
        keys[row] = sort_key(-outliers->scores[row]);
        order[row] = row;
    }
    sort_pairs(keys, order, rows, keys + rows, order + rows);

    outliers->top = ARENA_COPY(arena, uint32_t, order, size_min(listed, rows));
    outliers->blame = matrix_create(arena, size_min(listed, rows), matrix->columns);
    return arena_check(arena, error);
}
