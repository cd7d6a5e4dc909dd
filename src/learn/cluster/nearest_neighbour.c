#include "learn/cluster/nearest_neighbour.h"

#include "base/macros.h"
#include "num/neighbours.h"

static Status label_rows(const void *parameters, const Matrix *matrix, int32_t *labels,
                         double *distances, Task *task) {
    const NearestNeighbour *rule = parameters;
    if (rule->rows.rows == 0) {
        for (size_t row = 0; row < matrix->rows; row++) {
            labels[row] = 0;
            distances[row] = (double)NAN;
        }
        return STATUS_OK;
    }

    SCRATCH(scratch);
    Neighbours nearest;
    TRY(neighbours_query(&rule->rows, matrix, rule->metric, 1, scratch, &nearest, task));
    for (size_t row = 0; row < matrix->rows; row++) {
        const int32_t label = rule->labels[nearest.indices[row]];
        const bool beyond =
            label > 0 && rule->radii != NULL && nearest.distances[row] > rule->radii[label - 1];
        labels[row] = beyond ? 0 : label;
        distances[row] = nearest.distances[row];
    }
    return STATUS_OK;
}

static Status check_rows(void *parameters, UNUSED size_t inputs, UNUSED Arena *arena, Task *task) {
    const NearestNeighbour *rule = parameters;
    return model_check_rows(rule->metric, &rule->rows, "rows", &task->error);
}

const ModelType nearest_neighbour_model_type = {
    .name = "nearest_neighbor",
    .size = sizeof(NearestNeighbour),
    .fields =
        (const ModelField[]){
            {"metric", MODEL_CHOICE, offsetof(NearestNeighbour, metric),
             .choices = metric_saved_names},
            {"rows", MODEL_MATRIX, offsetof(NearestNeighbour, rows), .length = MODEL_ROWS,
             .columns = MODEL_INPUTS, .may_miss = true},
            {"labels", MODEL_LABELS, offsetof(NearestNeighbour, labels), .length = MODEL_ROWS},
            {"radii", MODEL_NUMBERS, offsetof(NearestNeighbour, radii), .length = MODEL_OUTPUTS,
             .optional = true, .nonnegative = true},
            {0},
        },
    .holds_rows = true,
    .measure = label_rows,
    .measures_from = "the nearest fitted row that the model keeps",
    .complete = check_rows,
};

Model nearest_neighbour_model(const NearestNeighbour *rule, size_t clusters) {
    return (Model){&nearest_neighbour_model_type, rule, rule->rows.columns, clusters};
}
