#include "learn/model.h"

#include "base/limits.h"
#include "base/text.h"

#include <jansson.h>
#include <math.h>

#define UNKNOWN SIZE_MAX

static Status require_inputs(const Model *model, const Matrix *matrix, Error *error) {
    if (matrix->columns != model->inputs) {
        return FAIL(error,
                    "The model takes rows of length %zu, not %zu. Give it the features of its fit.",
                    model->inputs, matrix->columns);
    }
    return STATUS_OK;
}

Status model_measure(const Model *model, const Matrix *matrix, int32_t *labels, double *distances,
                     Task *task) {
    TRY(require_inputs(model, matrix, &task->error));
    return model->type->measure != NULL
               ? model->type->measure(model->parameters, matrix, labels, distances, task)
               : model->type->label(model->parameters, matrix, labels, task);
}

Status model_project(const Model *model, const Matrix *matrix, Arena *arena, Matrix *coordinates,
                     Task *task) {
    TRY(require_inputs(model, matrix, &task->error));
    return model->type->project(model->parameters, matrix, arena, coordinates, task);
}

/* ---- Writing. Jansson gives NULL for a lack of memory and for a number that is not finite, and
 * refuses to add NULL to anything, so a failure rises by itself. */

static json_t *append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) != 0) {
        json_decref(list);
        return NULL;
    }
    return list;
}

static json_t *write_number(const ModelField *field, double number) {
    return field->may_miss && isnan(number) ? json_null() : json_real(number);
}

static json_t *write_list(const ModelField *field, const void *items, size_t count) {
    json_t *list = json_array();
    for (size_t index = 0; list != NULL && index < count; index++) {
        list = append(list, field->kind == MODEL_LABELS
                                ? json_integer(((const int32_t *)items)[index])
                                : write_number(field, ((const double *)items)[index]));
    }
    return list;
}

static json_t *write_matrix(const ModelField *field, const Matrix *matrix, Task *task) {
    json_t *rows = json_array();
    for (size_t row = 0; rows != NULL && row < matrix->rows; row++) {
        rows = append(rows, task_check(task) == STATUS_OK
                                ? write_list(field, matrix_row(matrix, row), matrix->columns)
                                : NULL);
    }
    return rows;
}

static json_t *write_field(const ModelField *field, const void *member, size_t *extents,
                           Task *task) {
    if (field->kind == MODEL_CHOICE) {
        return json_string(field->choices[*(const unsigned *)member]);
    }
    if (field->kind == MODEL_NUMBER) {
        return json_real(*(const double *)member);
    }
    if (field->kind == MODEL_COUNT) {
        const size_t count = *(const size_t *)member;
        return json_integer((json_int_t)count);
    }
    if (field->kind == MODEL_MATRIX) {
        const Matrix *matrix = member;
        if (field->optional && matrix->values == NULL) {
            return json_null();
        }
        extents[field->length] = matrix->rows;
        extents[field->columns] = matrix->columns;
        return write_matrix(field, matrix, task);
    }
    const void *items = *(const void *const *)member;
    if (items == NULL) {
        return field->optional ? json_null() : json_array();
    }
    return write_list(field, items, extents[field->length]);
}

Status model_write(const Model *model, json_t **json, Task *task) {
    size_t extents[MODEL_EXTENTS] = {model->inputs, model->outputs};
    json_t *parameters = json_object();
    for (const ModelField *field = model->type->fields; field->name != NULL; field++) {
        const void *member = (const char *)model->parameters + field->offset;
        json_t *value = write_field(field, member, extents, task);
        if (json_object_set_new(parameters, field->name, value) != 0) {
            json_decref(parameters);
            TRY(task_check(task));
            return FAIL(&task->error,
                        "The model's \"%s\" cannot be written: memory ran out, or a number is not "
                        "finite. Fit it to fewer rows, or to scaled features.",
                        field->name);
        }
    }
    *json =
        json_pack("{ss sI sI so}", "type", model->type->name, "inputs", (json_int_t)model->inputs,
                  "outputs", (json_int_t)model->outputs, "parameters", parameters);
    return *json != NULL ? STATUS_OK : FAIL(&task->error, OUT_OF_MEMORY);
}

/* ---- Reading. Nothing is allocated for a length that the JSON claims but does not hold. */

typedef struct Reading {
    size_t extents[MODEL_EXTENTS];
    Arena *arena;
    Task *task;
} Reading;

static Status read_whole(const json_t *json, const char *name, size_t least, size_t most,
                         size_t *whole, Error *error) {
    const json_int_t value = json_integer_value(json);
    if (!json_is_integer(json) || value < (json_int_t)least || value > (json_int_t)most) {
        return MODEL_DAMAGED(error, name, "needs a whole number from %zu to %zu", least, most);
    }
    *whole = (size_t)value;
    return STATUS_OK;
}

static Status require_length(const json_t *list, const char *name, ModelExtent extent,
                             Reading *reading) {
    Error *error = &reading->task->error;
    const size_t length = json_array_size(list);
    if (!json_is_array(list)) {
        return MODEL_DAMAGED(error, name, "%s", list == NULL ? "is missing" : "needs a list");
    }
    if (reading->extents[extent] == UNKNOWN) {
        reading->extents[extent] = length;
    }
    if (length != reading->extents[extent]) {
        return MODEL_DAMAGED(error, name, "has a list of %zu where one of %zu belongs", length,
                             reading->extents[extent]);
    }
    return STATUS_OK;
}

static Status read_numbers(const json_t *list, const ModelField *field, double *numbers,
                           Error *error) {
    for (size_t index = 0; index < json_array_size(list); index++) {
        const json_t *item = json_array_get(list, index);
        numbers[index] = json_number_value(item);
        if (field->may_miss && json_is_null(item)) {
            numbers[index] = (double)NAN;
        } else if (!json_is_number(item) || (field->nonnegative && numbers[index] < 0)) {
            return MODEL_DAMAGED(error, field->name, "needs numbers%s",
                                 field->nonnegative ? " from 0 up" : "");
        }
    }
    return STATUS_OK;
}

static Status read_matrix(const json_t *rows, const ModelField *field, Matrix *matrix,
                          Reading *reading) {
    Error *error = &reading->task->error;
    if (field->optional && json_is_null(rows)) {
        return STATUS_OK;
    }
    const size_t count = json_array_size(rows);
    TRY(require_length(rows, field->name, field->length, reading));
    for (size_t row = 0; row < count; row++) {
        TRY(require_length(json_array_get(rows, row), field->name, field->columns, reading));
    }
    const size_t columns = reading->extents[field->columns];
    if (columns == 0 || (count == 0 && field->length != MODEL_ROWS)) {
        return MODEL_DAMAGED(error, field->name, "is empty");
    }

    *matrix = matrix_create(reading->arena, count, columns);
    TRY(arena_check(reading->arena, error));
    for (size_t row = 0; row < count; row++) {
        TRY(task_check(reading->task));
        TRY(read_numbers(json_array_get(rows, row), field, matrix_row(matrix, row), error));
    }
    return STATUS_OK;
}

static Status read_list(const json_t *list, const ModelField *field, const void **items,
                        Reading *reading) {
    Error *error = &reading->task->error;
    if (field->optional && json_is_null(list)) {
        return STATUS_OK;
    }
    TRY(require_length(list, field->name, field->length, reading));
    const size_t count = json_array_size(list);
    void *values = arena_allocate(reading->arena, count,
                                  field->kind == MODEL_LABELS ? sizeof(int32_t) : sizeof(double));
    TRY(arena_check(reading->arena, error));
    *items = values;
    if (field->kind == MODEL_NUMBERS) {
        return read_numbers(list, field, values, error);
    }

    for (size_t index = 0; index < count; index++) {
        size_t label;
        TRY(read_whole(json_array_get(list, index), field->name, 0, reading->extents[MODEL_OUTPUTS],
                       &label, error));
        ((int32_t *)values)[index] = (int32_t)label;
    }
    return STATUS_OK;
}

static Status read_choice(const json_t *json, const ModelField *field, unsigned *choice,
                          Error *error) {
    for (*choice = 0; json_is_string(json) && field->choices[*choice] != NULL; ++*choice) {
        if (text_equal(json_string_value(json), field->choices[*choice])) {
            return STATUS_OK;
        }
    }
    return MODEL_DAMAGED(error, field->name, "needs a known name, such as %s", field->choices[0]);
}

static Status read_field(const json_t *json, const ModelField *field, void *member,
                         Reading *reading) {
    Error *error = &reading->task->error;
    if (field->kind == MODEL_NUMBER) {
        *(double *)member = json_number_value(json);
        return json_is_number(json) ? STATUS_OK
                                    : MODEL_DAMAGED(error, field->name, "needs a number");
    }
    if (field->kind == MODEL_COUNT) {
        return read_whole(json, field->name, 1, LIMIT_ROWS, member, error);
    }
    return field->kind == MODEL_CHOICE   ? read_choice(json, field, member, error)
           : field->kind == MODEL_MATRIX ? read_matrix(json, field, member, reading)
                                         : read_list(json, field, member, reading);
}

const char *model_saved_type(const json_t *json) {
    return json_string_value(json_object_get(json, "type"));
}

Status model_read(const ModelType *type, const json_t *json, Arena *arena, Model *model,
                  Task *task) {
    Error *error = &task->error;
    if (!text_equal(model_saved_type(json) ?: "", type->name)) {
        return MODEL_DAMAGED(error, "type", "is not %s", type->name);
    }
    size_t inputs;
    size_t outputs;
    TRY(read_whole(json_object_get(json, "inputs"), "inputs", 1, LIMIT_COLUMNS, &inputs, error));
    TRY(read_whole(json_object_get(json, "outputs"), "outputs", 0, LIMIT_ROWS, &outputs, error));

    char *parameters = arena_allocate(arena, 1, type->size);
    TRY(arena_check(arena, error));
    Reading reading = {{inputs, outputs, UNKNOWN, UNKNOWN}, arena, task};
    const json_t *saved = json_object_get(json, "parameters");
    for (const ModelField *field = type->fields; field->name != NULL; field++) {
        TRY(read_field(json_object_get(saved, field->name), field, parameters + field->offset,
                       &reading));
    }
    if (type->complete != NULL) {
        TRY(type->complete(parameters, inputs, arena, task));
    }
    *model = (Model){type, parameters, inputs, outputs};
    return STATUS_OK;
}

Status model_check_rows(Metric metric, const Matrix *rows, const char *field, Error *error) {
    return metric != METRIC_PRECOMPUTED && metric_for_rows(metric, rows) == metric
               ? STATUS_OK
               : MODEL_DAMAGED(error, field, "does not suit its metric");
}
