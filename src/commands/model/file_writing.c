/* Jansson gives NULL for a lack of memory, for a number that is not finite and for text that is not
 * UTF-8, and refuses to add NULL to anything, so a failure rises by itself. */
#include "format.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/version.h"

#include <errno.h>
#include <jansson.h>

enum {
    BYTES_PER_NUMBER = 48, /* in jansson's tree */
};

const char *format_disclosure(const Pipeline *pipeline, Arena *arena) {
    for (size_t index = 0; index < pipeline->model_count; index++) {
        if (pipeline->models[index].type->holds_rows) {
            return arena_format(arena, "the feature values of fitted rows, which %s needs",
                                index + 1 < pipeline->model_count ? "its reduction" : "the method");
        }
    }
    if (pipeline->preparation.transform.kind == TRANSFORM_RANK) {
        return "every value of each feature, in order of size, which transform=rank needs";
    }
    for (size_t label = 1; label <= pipeline_last(pipeline)->outputs; label++) {
        if (pipeline->sizes[label] == 1) {
            return "the feature values of a fitted row that is a cluster by itself";
        }
    }
    return NULL;
}

static json_t *append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) != 0) {
        json_decref(list);
        return NULL;
    }
    return list;
}

static json_t *add(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

static json_t *write_numbers(const double *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t index = 0; index < count; index++) {
        list = append(list, json_real(numbers[index]));
    }
    return list;
}

static json_t *write_texts(TextList texts) {
    json_t *list = json_array();
    for (size_t index = 0; index < texts.count; index++) {
        list = append(list, texts.items[index] ? json_string(texts.items[index]) : json_null());
    }
    return list;
}

static json_t *write_baseline(const Baseline *baseline) {
    return json_pack("{sI so so so sf sf}", "count", (json_int_t)baseline->count, "deciles",
                     write_numbers(baseline->cuts, DRIFT_CUTS), "below",
                     write_numbers(baseline->below, DRIFT_CUTS), "up_to",
                     write_numbers(baseline->up_to, DRIFT_CUTS), "low", baseline->low, "high",
                     baseline->high);
}

static json_t *write_feature(const Pipeline *pipeline, size_t index) {
    const Features *preparation = &pipeline->preparation;
    const PipelineFeature *feature = &pipeline->features[index];
    json_t *json = json_pack("{ss ss* sf sf}", "column", feature->column, "level", feature->level,
                             "offset", preparation->scaling.offsets[index], "divisor",
                             preparation->scaling.divisors[index]);
    if (preparation->fills != NULL) {
        json = add(json, "fill", json_real(preparation->fills[index]));
    }
    if (preparation->transform.kind == TRANSFORM_LOG) {
        json = add(json, "least", json_real(preparation->transform.columns[index].least));
    } else if (preparation->transform.kind == TRANSFORM_RANK) {
        const ColumnTransform *transform = &preparation->transform.columns[index];
        json = add(json, "values", write_numbers(transform->values, transform->count));
        json = add(json, "ranks", write_numbers(transform->ranks, transform->count));
    }
    return add(json, "baseline", write_baseline(&pipeline->baselines[index]));
}

static json_t *write_head(const Pipeline *pipeline) {
    SCRATCH(scratch);
    const Features *preparation = &pipeline->preparation;
    return json_pack("{ss si ss ss ss ss sI ss? so so ss ss ss}", "format", FORMAT_NAME, "version",
                     PIPELINE_FORMAT, "program", ASTERISM_VERSION, "name", pipeline->name, "method",
                     pipeline->method, "command", pipeline->command, "rows",
                     (json_int_t)pipeline->rows, "discloses", format_disclosure(pipeline, scratch),
                     "needs", write_texts(pipeline->needs), "steps", write_texts(pipeline->steps),
                     "missing", format_missing_names[preparation->missing], "transform",
                     format_transform_names[preparation->transform.kind], "scale",
                     format_scale_names[preparation->scaling.kind]);
}

static json_t *add_outputs(json_t *json, const Pipeline *pipeline) {
    const Model *last = pipeline_last(pipeline);
    json = add(json, "names", write_texts((TextList){last->outputs, pipeline->names + 1}));
    if (!model_is_clustering(last)) {
        return json;
    }
    json_t *sizes = json_array();
    json_t *shares = json_array();
    for (size_t label = 0; label <= last->outputs; label++) {
        sizes = append(sizes, json_integer((json_int_t)pipeline->sizes[label]));
        shares = append(shares, json_real(pipeline->shares[label]));
    }
    return add(add(add(json, "sizes", sizes), "shares", shares), "metric",
               json_string(metric_saved_names[pipeline->metric]));
}

static Status build(const Pipeline *pipeline, json_t **json, Task *task) {
    errno = 0;
    json_t *features = json_array();
    for (size_t index = 0; index < pipeline->feature_count; index++) {
        features =
            append(features, task_check(task) == STATUS_OK ? write_feature(pipeline, index) : NULL);
    }
    *json = add(add_outputs(write_head(pipeline), pipeline), "features", features);
    *json = add(*json, "models", json_array());
    TRY(task_check(task));
    if (*json == NULL) {
        return errno == ENOMEM
                   ? FAIL(&task->error, OUT_OF_MEMORY)
                   : FAIL(&task->error, "A name in this model is not UTF-8. Set your terminal to "
                                        "UTF-8, or save the script as that.");
    }

    for (size_t index = 0; index < pipeline->model_count; index++) {
        const Model *model = &pipeline->models[index];
        const double held = model->type->holds_rows ? (double)(pipeline->rows * model->inputs) : 0;
        json_t *written;
        TRY(memory_require(held * BYTES_PER_NUMBER, "Saving this model",
                           "Fit it to fewer rows, or on=pca.", &task->error));
        TRY(model_write(model, &written, task));
        if (json_array_append_new(json_object_get(*json, "models"), written) != 0) {
            return FAIL(&task->error, OUT_OF_MEMORY);
        }
    }
    return STATUS_OK;
}

typedef struct Sink {
    FILE *stream;
    Task *task;
} Sink;

/* The output notices a write that failed. */
static int pour(const char *bytes, size_t size, void *context) {
    const Sink *sink = context;
    fwrite(bytes, 1, size, sink->stream);
    return task_check(sink->task) == STATUS_OK ? 0 : -1;
}

/* A line for each key, so that the head of even a large file can be read. */
static Status dump(json_t *json, Sink *sink) {
    const char *key;
    const json_t *value;
    const char *before = "{";
    json_object_foreach(json, key, value) {
        fprintf(sink->stream, "%s\n\"%s\": ", before, key);
        if (json_dump_callback(value, pour, sink, JSON_ENCODE_ANY) != 0) {
            TRY(task_check(sink->task));
            return FAIL(&sink->task->error, OUT_OF_MEMORY);
        }
        before = ",";
    }
    fputs("\n}\n", sink->stream);
    return STATUS_OK;
}

Status pipeline_write(const Pipeline *pipeline, const char *path, Task *task) {
    json_auto_t *json = NULL;
    task_stage(task, "writing the model");
    TRY(build(pipeline, &json, task));

    OUTPUT(output);
    TRY(output_open(output, path, &task->error));
    TRY(dump(json, &(Sink){output->stream, task}));
    return output_commit(output, task);
}
