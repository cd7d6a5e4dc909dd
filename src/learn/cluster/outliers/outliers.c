#include "learn/cluster/outliers.h"

#include "base/macros.h"
#include "base/sort.h"

Status outliers_rank(const Matrix *matrix, size_t listed, Arena *arena, Outliers *outliers,
                     Error *error) {
    SCRATCH(scratch);
    const size_t rows = matrix->rows;
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, rows);
    TRY(arena_check(scratch, error));
    TRY(sort_order_falling(outliers->scores, rows, order, error));

    outliers->top = ARENA_COPY(arena, uint32_t, order, size_min(listed, rows));
    outliers->blame = matrix_create(arena, size_min(listed, rows), matrix->columns);
    return arena_check(arena, error);
}

Model outliers_model(const Outliers *outliers, Arena *arena) {
    Model model = outliers->fitted;
    double *threshold = arena_copy(arena, model.parameters, 1, model.type->size);
    if (threshold != NULL) {
        *threshold = outliers->threshold;
    }
    model.parameters = threshold;
    return model;
}
