/* A fitted model as data: it places new rows, writes itself as JSON and reads itself back.
 *
 * A type lists the fields of its parameters once, and writing, reading and checking all follow that
 * list. The JSON is {"type": NAME, "inputs": N, "outputs": N, "parameters": {FIELD: VALUE ...}}. */
#pragma once

#include "base/task.h"
#include "num/metric.h"

struct json_t;
struct Outliers;

typedef enum ModelFieldKind {
    MODEL_MATRIX,  /* a Matrix of finite numbers */
    MODEL_NUMBERS, /* a pointer to finite doubles */
    MODEL_LABELS,  /* a pointer to int32_t, from 0 for noise to the model's outputs */
    MODEL_CHOICE,  /* an enum, written as one of `choices` */
    MODEL_NUMBER,  /* a finite double */
    MODEL_COUNT,   /* a size_t from 1 */
} ModelFieldKind;

/* What a field's length counts. The last two are set by the first matrix that has them. */
typedef enum ModelExtent {
    MODEL_INPUTS,
    MODEL_OUTPUTS,
    MODEL_ROWS,  /* rows that the model remembers, which alone may be none */
    MODEL_WIDTH, /* a length that follows from other fields, and that `complete` checks */
    MODEL_EXTENTS,
} ModelExtent;

typedef struct ModelField {
    const char *name;
    ModelFieldKind kind;
    size_t offset;              /* in the parameters */
    ModelExtent length;         /* of a list, or a matrix's rows */
    ModelExtent columns;        /* of a matrix */
    const char *const *choices; /* up to NULL */
    bool optional;              /* its values may be NULL */
    bool nonnegative;
    bool may_miss; /* cells may be NaN, which is written as null */
} ModelField;

typedef struct Model {
    const struct ModelType *type; /* NULL where there is no model */
    const void *parameters;
    size_t inputs;  /* the columns of the rows that it takes */
    size_t outputs; /* its clusters, or its coordinates */
} Model;

typedef struct ModelType {
    const char *name;         /* as saved, so it must never change */
    size_t size;              /* of the parameters */
    const ModelField *fields; /* up to one without a name */
    bool holds_rows;          /* of the data that it was fitted to, so that saving it shares them */

    /* It has one of these four. Call the first two through model_measure, and the
     * third through model_project. */
    Status (*label)(const void *parameters, const Matrix *matrix, int32_t *labels, Task *task);
    Status (*measure)(const void *parameters, const Matrix *matrix, int32_t *labels,
                      double *distances, Task *task);
    Status (*project)(const void *parameters, const Matrix *matrix, Arena *arena,
                      Matrix *coordinates, Task *task);
    Status (*score)(const void *parameters, const Matrix *matrix, size_t listed, Arena *arena,
                    struct Outliers *outliers, Task *task);

    /* Beside `label`, or NULL: each row's chance of each cluster. */
    Status (*weigh)(const void *parameters, const Matrix *matrix, double *probabilities,
                    Task *task);
    /* Or NULL. If it reads a column's numbers as categories: flags the rows that have a known one.
     */
    void (*recognise)(const void *parameters, const Matrix *matrix, size_t column, bool *known);
    const char *measures_from; /* with `measure`: "its cluster's centroid" */
    const char *score_name;    /* with `score`: "local outlier factor" */

    const struct ModelType *sibling; /* another type that the same command may fit, or NULL */

    /* Or NULL. After reading, checks what the fields cannot say and derives what was not saved. */
    Status (*complete)(void *parameters, size_t inputs, Arena *arena, Task *task);
} ModelType;

static inline bool model_is_clustering(const Model *model) {
    return model->type->label != NULL || model->type->measure != NULL;
}

/* These take rows that were scaled as the model's own were. The first fills `distances` only if
 * the type measures. */
MUST_CHECK Status model_measure(const Model *model, const Matrix *matrix, int32_t *labels,
                                double *distances, Task *task);
MUST_CHECK Status model_project(const Model *model, const Matrix *matrix, Arena *arena,
                                Matrix *coordinates, Task *task);

/* The caller releases `json`. Dumped at jansson's default precision, every number keeps its bits.
 */
MUST_CHECK Status model_write(const Model *model, struct json_t **json, Task *task);

/* The name of the type that wrote `json`, or NULL. */
const char *model_saved_type(const struct json_t *json);

/* Trusts nothing in `json`, and keeps no pointer into it. */
MUST_CHECK Status model_read(const ModelType *type, const struct json_t *json, Arena *arena,
                             Model *model, Task *task);

/* For a type's `complete`: fails if `rows` have missing cells that the metric cannot pass over. */
MUST_CHECK Status model_check_rows(Metric metric, const Matrix *rows, const char *field,
                                   Error *error);

/* `return MODEL_DAMAGED(error, "weights", "must not be zero")`, as for FAIL. */
#define MODEL_DAMAGED(error, field, format, ...)                                                   \
    FAIL(error, "The model is damaged: its \"%s\" " format ". Save it again from its fit.", field, \
         ##__VA_ARGS__)
