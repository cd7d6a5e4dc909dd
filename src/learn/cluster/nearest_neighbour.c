#include "learn/cluster/nearest_neighbour.h"

#include "base/macros.h"
#include "num/distinct.h"
#include "num/neighbours.h"

#include <string.h>

static const double least_answered = 0.5;

static Status label_by_nearest(const void *parameters, const Matrix *matrix, int32_t *labels,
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

static Status keep_mostly_answered(const NearestNeighbour *rule, Arena *arena,
                                   NearestNeighbour *fuller, Error *error) {
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, rule->rows.rows);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, rule->rows.rows);
    TRY(arena_check(arena, error));

    size_t count = 0;
    for (uint32_t row = 0; row < rule->rows.rows; row++) {
        if (rule->answered[row] >= least_answered) {
            labels[count] = rule->labels[row];
            rows[count++] = row;
        }
    }
    *fuller = (NearestNeighbour){rule->metric, matrix_take_rows(arena, &rule->rows, rows, count),
                                 labels, rule->radii};
    return arena_check(arena, error);
}

/* Leaves alone the rows that are no copy of a fitted one. */
static Status label_copies(const NearestNeighbour *rule, const Matrix *matrix, int32_t *labels,
                           double *distances, Task *task) {
    SCRATCH(scratch);
    const size_t fitted = rule->rows.rows;
    const size_t row_bytes = matrix->columns * sizeof(double);
    const Matrix both = matrix_create(scratch, fitted + matrix->rows, matrix->columns);
    TRY(arena_check(scratch, &task->error));
    memcpy(both.values, rule->rows.values, fitted * row_bytes);
    memcpy(matrix_row(&both, fitted), matrix->values, matrix->rows * row_bytes);

    Distinct distinct;
    TRY(distinct_find(&both, scratch, &distinct, task));
    for (size_t row = 0; row < matrix->rows; row++) {
        const uint32_t first = distinct_first(&distinct, distinct.of_row[fitted + row]);
        if (first < fitted) {
            labels[row] = rule->labels[first];
            distances[row] = 0;
        }
    }
    return STATUS_OK;
}

static Status label_by_incomplete(const void *parameters, const Matrix *matrix, int32_t *labels,
                                  double *distances, Task *task) {
    const NearestNeighbour *rule = parameters;
    SCRATCH(scratch);
    NearestNeighbour fuller;
    TRY(keep_mostly_answered(rule, scratch, &fuller, &task->error));
    TRY(label_by_nearest(&fuller, matrix, labels, distances, task));
    return label_copies(rule, matrix, labels, distances, task);
}

static Status check_rows(void *parameters, UNUSED size_t inputs, UNUSED Arena *arena, Task *task) {
    const NearestNeighbour *rule = parameters;
    return model_check_rows(rule->metric, &rule->rows, "rows", &task->error);
}

#define RULE_FIELDS                                                                                \
    {"metric", MODEL_CHOICE, offsetof(NearestNeighbour, metric), .choices = metric_saved_names},   \
        {"rows",                                                                                   \
         MODEL_MATRIX,                                                                             \
         offsetof(NearestNeighbour, rows),                                                         \
         .length = MODEL_ROWS,                                                                     \
         .columns = MODEL_INPUTS,                                                                  \
         .may_miss = true},                                                                        \
        {"labels", MODEL_LABELS, offsetof(NearestNeighbour, labels), .length = MODEL_ROWS}, {      \
        "radii", MODEL_NUMBERS, offsetof(NearestNeighbour, radii),                                 \
            .length = MODEL_OUTPUTS, .optional = true, .nonnegative = true                         \
    }

static const char measures_from[] = "the nearest fitted row that the model keeps";

static const ModelType incomplete_type = {
    .name = "nearest_neighbor_incomplete",
    .size = sizeof(NearestNeighbour),
    .fields =
        (const ModelField[]){
            RULE_FIELDS,
            {"answered", MODEL_NUMBERS, offsetof(NearestNeighbour, answered), .length = MODEL_ROWS,
             .nonnegative = true},
            {0},
        },
    .holds_rows = true,
    .measure = label_by_incomplete,
    .measures_from = measures_from,
    .complete = check_rows,
};

const ModelType nearest_neighbour_model_type = {
    .name = "nearest_neighbor",
    .size = sizeof(NearestNeighbour),
    .fields = (const ModelField[]){RULE_FIELDS, {0}},
    .holds_rows = true,
    .measure = label_by_nearest,
    .measures_from = measures_from,
    .sibling = &incomplete_type,
    .complete = check_rows,
};

Model nearest_neighbour_model(const NearestNeighbour *rule, size_t clusters) {
    const ModelType *type =
        rule->answered != NULL ? &incomplete_type : &nearest_neighbour_model_type;
    return (Model){type, rule, rule->rows.columns, clusters};
}
