#include "layout.h"

enum {
    FEWEST_ROWS = 4,
};

Status layout_check_rows(const EmbeddingRows *rows, const char *method, Error *error) {
    if (embedding_points(rows) < FEWEST_ROWS) {
        return FAIL(error,
                    "%s needs at least %d distinct rows, and these data have %zu under the %s "
                    "metric. Keep more rows or features, or look at these with plot.",
                    method, FEWEST_ROWS, embedding_points(rows),
                    metric_names[metric_unshared(rows->metric)]);
    }
    return STATUS_OK;
}

static Status show_preview(const Layout *layout, const char *unit, size_t done, size_t total,
                           Task *task) {
    SCRATCH(scratch);
    Matrix coordinates;
    TRY(layout_finish(layout, scratch, &coordinates, task));

    const size_t count = coordinates.rows * coordinates.columns;
    float *values = ARENA_ARRAY(scratch, float, count);
    const char *caption = arena_format(scratch, "%s %zu of %zu", unit, done, total);
    TRY(arena_check(scratch, &task->error));

    for (size_t index = 0; index < count; index++) {
        values[index] = (float)coordinates.values[index];
    }
    task_preview(task, &(Preview){coordinates.rows, coordinates.columns, values, caption});
    return STATUS_OK;
}

Status layout_show(const Layout *layout, const char *unit, size_t done, size_t total, Task *task) {
    if (task_wants_preview(task)) {
        TRY(show_preview(layout, unit, done, total, task));
    }
    return task_progress(task, done, total);
}

Status layout_finish(const Layout *layout, Arena *arena, Matrix *coordinates, Task *task) {
    const Distinct *distinct = layout->distinct;
    const size_t points = distinct->matrix.rows;
    *coordinates = matrix_create(arena, distinct->starts[points], layout->dimensions);
    TRY(arena_check(arena, &task->error));

    for (size_t axis = 0; axis < layout->dimensions; axis++) {
        const float *plane = layout->planes + axis * layout->stride;
        double sum = 0;
        for (size_t point = 0; point < points; point++) {
            sum += (double)plane[point];
        }
        const double mean = sum / (double)points;

        for (size_t point = 0; point < points; point++) {
            const uint32_t *starts = distinct->starts + layout->order[point];
            for (size_t copy = starts[0]; copy < starts[1]; copy++) {
                matrix_row(coordinates, distinct->members[copy])[axis] =
                    (double)plane[point] - mean;
            }
        }
    }
    return STATUS_OK;
}
