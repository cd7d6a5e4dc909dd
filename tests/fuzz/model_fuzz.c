/* libFuzzer's entry to the reader of saved models. One that is accepted must be safe to use. */
#include "commands/list.h"
#include "commands/pipeline.h"
#include "learn/cluster/outliers.h"
#include "support/labelling.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    ROWS = 5,
};

static Status build_rows(const Pipeline *pipeline, Arena *arena, Matrix *matrix, Task *task) {
    static const double numbers[ROWS] = {-3, 0, 1, 1, 250};
    const Column **columns = ARENA_ARRAY(arena, const Column *, pipeline->feature_count);
    const Column *column = column_of_numbers(arena, "x", numbers, ROWS);
    const RowSet rows = table_all_rows(arena, &(Table){ROWS});
    TRY(arena_check(arena, &task->error));
    for (size_t index = 0; index < pipeline->feature_count; index++) {
        columns[index] = column;
    }
    const ColumnList list = {pipeline->feature_count, columns};
    const Drift *drifts;
    Features features;
    TRY(drift_measure(&list, rows, pipeline->baselines, arena, &drifts, task));
    TRY(features_build_like(&pipeline->preparation, &list, rows, (Weighting){0}, arena, &features,
                            task));
    *matrix = features.sample.matrix;
    return STATUS_OK;
}

static Status place_rows(const Pipeline *pipeline, Arena *arena, Task *task) {
    Matrix matrix;
    TRY(build_rows(pipeline, arena, &matrix, task));
    const Model *last = pipeline_last(pipeline);
    for (const Model *model = pipeline->models; model <= last && model->type->project; model++) {
        const Matrix input = matrix;
        TRY(model_project(model, &input, arena, &matrix, task));
    }
    if (last->type->score != NULL) {
        Outliers outliers;
        return last->type->score(last->parameters, &matrix, 2, arena, &outliers, task);
    }
    int32_t labels[ROWS] = {0};
    TRY(model_is_clustering(last) ? label_rows(last, &matrix, labels, task) : STATUS_OK);
    for (size_t row = 0; row < ROWS; row++) {
        if (labels[row] < (last->type->weigh != NULL) || (size_t)labels[row] > last->outputs) {
            abort();
        }
    }
    return STATUS_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    Pipeline pipeline;
    Status status =
        pipeline_read(commands_language(), (const char *)data, size, scratch, &pipeline, &task);
    status = status == STATUS_OK ? place_rows(&pipeline, scratch, &task) : status;
    if (status != STATUS_OK && task.error.message[0] == '\0') {
        abort();
    }
    return 0;
}
