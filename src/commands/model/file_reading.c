#include "format.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/text.h"
#include "commands/models.h"

#include <jansson.h>
#include <string.h>

enum {
    TREE_BYTES_PER_BYTE = 4,
    MOST_STEPS = 10000,
    MOST_MODELS = 100,
};

typedef struct Reader {
    const Language *language;
    Arena *arena;
    Task *task;
    Error *error;
} Reader;

/* ---- Values */

static Status read_text(const Reader *reader, const json_t *object, const char *key,
                        const char **text) {
    *text = arena_optional_text(reader->arena, json_string_value(json_object_get(object, key)));
    return *text != NULL ? STATUS_OK : MODEL_DAMAGED(reader->error, key, "needs a text");
}

static Status read_number(const Reader *reader, const json_t *object, const char *key,
                          double *number) {
    const json_t *json = json_object_get(object, key);
    *number = json_number_value(json);
    return json_is_number(json) ? STATUS_OK : MODEL_DAMAGED(reader->error, key, "needs a number");
}

static Status read_count(const Reader *reader, const json_t *json, const char *key, size_t *count) {
    const json_int_t value = json_integer_value(json);
    *count = (size_t)value;
    return json_is_integer(json) && value >= 0
               ? STATUS_OK
               : MODEL_DAMAGED(reader->error, key, "needs a count of rows");
}

static Status read_choice(const Reader *reader, const json_t *object, const char *key,
                          TextList choices, size_t *choice) {
    const char *text = json_string_value(json_object_get(object, key));
    *choice = text_position(text ?: "", choices.items, choices.count);
    return *choice < choices.count
               ? STATUS_OK
               : MODEL_DAMAGED(reader->error, key, "needs a known name, such as %s",
                               choices.items[0]);
}

static Status find_list(const Reader *reader, const json_t *object, const char *key, size_t least,
                        size_t most, const json_t **list) {
    *list = json_object_get(object, key);
    const size_t count = json_array_size(*list);
    return json_is_array(*list) && count >= least && count <= most
               ? STATUS_OK
               : MODEL_DAMAGED(reader->error, key, "needs a list of %zu%s", least,
                               least < most ? " or more, within the limits" : "");
}

static Status read_numbers(const Reader *reader, const json_t *object, const char *key,
                           size_t count, double *numbers) {
    const json_t *list;
    TRY(find_list(reader, object, key, count, count, &list));
    for (size_t index = 0; index < count; index++) {
        numbers[index] = json_number_value(json_array_get(list, index));
        if (!json_is_number(json_array_get(list, index)) ||
            (index > 0 && numbers[index] < numbers[index - 1])) {
            return MODEL_DAMAGED(reader->error, key, "needs rising numbers");
        }
    }
    return STATUS_OK;
}

static Status read_texts(const Reader *reader, const json_t *object, const char *key, size_t most,
                         TextList *texts) {
    const json_t *list;
    TRY(find_list(reader, object, key, 0, most, &list));
    const char **items = ARENA_ARRAY(reader->arena, const char *, json_array_size(list));
    TRY(arena_check(reader->arena, reader->error));
    *texts = (TextList){json_array_size(list), items};
    for (size_t index = 0; index < texts->count; index++) {
        if (!json_is_string(json_array_get(list, index))) {
            return MODEL_DAMAGED(reader->error, key, "needs texts");
        }
        items[index] = arena_text(reader->arena, json_string_value(json_array_get(list, index)));
    }
    return STATUS_OK;
}

/* ---- Features */

/* Each has an item for each feature. */
typedef struct Parts {
    PipelineFeature *features;
    Baseline *baselines;
    double *offsets;
    double *divisors;
    double *fills;
    ColumnTransform *transforms;
    SampleColumn *kinds;
} Parts;

static Status read_baseline(const Reader *reader, const json_t *json, Baseline *baseline) {
    TRY(read_count(reader, json_object_get(json, "count"), "baseline", &baseline->count));
    TRY(read_numbers(reader, json, "deciles", DRIFT_CUTS, baseline->cuts));
    TRY(read_numbers(reader, json, "below", DRIFT_CUTS, baseline->below));
    TRY(read_numbers(reader, json, "up_to", DRIFT_CUTS, baseline->up_to));
    TRY(read_number(reader, json, "low", &baseline->low));
    return read_number(reader, json, "high", &baseline->high);
}

static Status read_transform(const Reader *reader, const json_t *json, TransformKind kind,
                             ColumnTransform *transform) {
    if (kind != TRANSFORM_RANK) {
        return kind == TRANSFORM_LOG ? read_number(reader, json, "least", &transform->least)
                                     : STATUS_OK;
    }
    const json_t *list;
    TRY(find_list(reader, json, "values", 1, LIMIT_ROWS, &list));
    const size_t count = json_array_size(list);
    double *values = ARENA_ARRAY(reader->arena, double, 2 * count);
    TRY(arena_check(reader->arena, reader->error));
    *transform = (ColumnTransform){.count = count, .values = values, .ranks = values + count};
    TRY(read_numbers(reader, json, "values", count, values));
    return read_numbers(reader, json, "ranks", count, values + count);
}

static Status read_feature(const Reader *reader, const json_t *json, TransformKind transform,
                           const Parts *parts, size_t index) {
    PipelineFeature *feature = &parts->features[index];
    TRY(read_text(reader, json, "column", &feature->column));
    if (json_object_get(json, "level") != NULL) {
        TRY(read_text(reader, json, "level", &feature->level));
    }
    const bool goes_on = index > 0 && feature->level != NULL && feature[-1].level != NULL &&
                         text_equal(feature->column, feature[-1].column);
    parts->kinds[index] = (SampleColumn){
        .kind = feature->level != NULL ? FEATURE_NOMINAL : FEATURE_NUMBER,
        .feature = index > 0 ? parts->kinds[index - 1].feature + !goes_on : 0,
    };

    TRY(read_number(reader, json, "offset", &parts->offsets[index]));
    TRY(read_number(reader, json, "divisor", &parts->divisors[index]));
    if (parts->divisors[index] <= 0) {
        return MODEL_DAMAGED(reader->error, "divisor", "must be above 0");
    }
    if (parts->fills != NULL) {
        TRY(read_number(reader, json, "fill", &parts->fills[index]));
    }
    TRY(read_transform(reader, json, transform, &parts->transforms[index]));
    return read_baseline(reader, json_object_get(json, "baseline"), &parts->baselines[index]);
}

#define NAMES_OF(array) ((TextList){COUNT_OF(array), array})

static Status read_features(const Reader *reader, const json_t *json, Pipeline *pipeline) {
    Arena *arena = reader->arena;
    size_t missing;
    size_t transform;
    size_t scale;
    const json_t *list;
    TRY(read_choice(reader, json, "missing", NAMES_OF(format_missing_names), &missing));
    TRY(read_choice(reader, json, "transform", NAMES_OF(format_transform_names), &transform));
    TRY(read_choice(reader, json, "scale", NAMES_OF(format_scale_names), &scale));
    TRY(find_list(reader, json, "features", 1, LIMIT_COLUMNS, &list));

    const size_t count = json_array_size(list);
    const bool fills = missing == MISSING_MEAN || missing == MISSING_MEDIAN;
    const Parts parts = {
        .features = ARENA_ARRAY(arena, PipelineFeature, count),
        .baselines = ARENA_ARRAY(arena, Baseline, count),
        .offsets = ARENA_ARRAY(arena, double, count),
        .divisors = ARENA_ARRAY(arena, double, count),
        .fills = fills ? ARENA_ARRAY(arena, double, count) : NULL,
        .transforms = ARENA_ARRAY(arena, ColumnTransform, count),
        .kinds = ARENA_ARRAY(arena, SampleColumn, count),
    };
    TRY(arena_check(arena, reader->error));
    for (size_t index = 0; index < count; index++) {
        TRY(task_check(reader->task));
        TRY(read_feature(reader, json_array_get(list, index), (TransformKind)transform, &parts,
                         index));
    }

    pipeline->feature_count = count;
    pipeline->features = parts.features;
    pipeline->baselines = parts.baselines;
    pipeline->preparation = (Features){
        .missing = (MissingRule)missing,
        .fills = parts.fills,
        .transform = {(TransformKind)transform, parts.transforms},
        .scaling = {(ScaleKind)scale, count, parts.offsets, parts.divisors, parts.kinds},
    };
    return STATUS_OK;
}

/* ---- Models */

static Status read_models(const Reader *reader, const json_t *json, Pipeline *pipeline) {
    const json_t *list;
    TRY(find_list(reader, json, "models", 1, MOST_MODELS, &list));
    const size_t count = json_array_size(list);
    Model *models = ARENA_ARRAY(reader->arena, Model, count);
    TRY(arena_check(reader->arena, reader->error));

    for (size_t index = 0, inputs = pipeline->feature_count; index < count; index++) {
        TRY(models_read(reader->language, json_array_get(list, index), reader->arena,
                        &models[index], reader->task));
        if (models[index].inputs != inputs ||
            (index + 1 < count && models[index].type->project == NULL)) {
            return MODEL_DAMAGED(reader->error, "models", "do not follow from the features");
        }
        inputs = models[index].outputs;
    }
    if (pipeline->preparation.missing == MISSING_KEEP &&
        !models_take_missing(reader->language, models[0].type)) {
        return MODEL_DAMAGED(reader->error, "missing", "does not suit its method");
    }
    pipeline->model_count = count;
    pipeline->models = models;
    return STATUS_OK;
}

/* Without the key, they are those of the sizes. */
static Status read_shares(const Reader *reader, const json_t *json, Pipeline *pipeline) {
    const size_t count = pipeline_last(pipeline)->outputs + 1;
    const json_t *list = NULL;
    double *shares = ARENA_ARRAY(reader->arena, double, count);
    TRY(arena_check(reader->arena, reader->error));
    if (json_object_get(json, "shares") != NULL) {
        TRY(find_list(reader, json, "shares", count, count, &list));
    }
    for (size_t label = 0; label < count; label++) {
        const json_t *item = json_array_get(list, label);
        shares[label] = list != NULL ? json_number_value(item)
                                     : (double)pipeline->sizes[label] / (double)pipeline->rows;
        if (list != NULL && (!json_is_number(item) || shares[label] < 0)) {
            return MODEL_DAMAGED(reader->error, "shares", "must be numbers of 0 or more");
        }
    }
    pipeline->shares = shares;
    return STATUS_OK;
}

static Status read_sizes(const Reader *reader, const json_t *json, size_t clusters, size_t *sizes,
                         Metric *metric) {
    const json_t *list;
    TRY(find_list(reader, json, "sizes", clusters + 1, clusters + 1, &list));
    for (size_t label = 0; label <= clusters; label++) {
        TRY(read_count(reader, json_array_get(list, label), "sizes", &sizes[label]));
    }
    TextList metrics = {0, metric_saved_names};
    while (metrics.items[metrics.count] != NULL) {
        metrics.count++;
    }
    size_t choice;
    TRY(read_choice(reader, json, "metric", metrics, &choice));
    *metric = (Metric)choice;
    return *metric != METRIC_PRECOMPUTED
               ? STATUS_OK
               : MODEL_DAMAGED(reader->error, "metric", "does not suit rows");
}

static Status read_outputs(const Reader *reader, const json_t *json, Pipeline *pipeline) {
    const Model *last = pipeline_last(pipeline);
    const json_t *list;
    TRY(find_list(reader, json, "names", last->outputs, last->outputs, &list));
    const char **names = ARENA_ARRAY(reader->arena, const char *, last->outputs + 1);
    size_t *sizes = ARENA_ARRAY(reader->arena, size_t, last->outputs + 1);
    TRY(arena_check(reader->arena, reader->error));
    for (size_t index = 0; index < last->outputs; index++) {
        names[index + 1] =
            arena_optional_text(reader->arena, json_string_value(json_array_get(list, index)));
    }
    pipeline->names = names;
    pipeline->sizes = sizes;
    if (!model_is_clustering(last)) {
        return STATUS_OK;
    }
    TRY(read_sizes(reader, json, last->outputs, sizes, &pipeline->metric));
    return read_shares(reader, json, pipeline);
}

/* ---- The file */

static Status check_steps(const Reader *reader, TextList steps) {
    for (size_t index = 0; index < steps.count; index++) {
        SCRATCH(scratch);
        Arguments arguments;
        Error problem;
        if (arguments_parse(reader->language, steps.items[index], NULL, scratch, &arguments,
                            &problem) != STATUS_OK ||
            !arguments.command->prepares) {
            return MODEL_DAMAGED(reader->error, "steps",
                                 "may only prepare columns, and so cannot hold: %.200s",
                                 steps.items[index]);
        }
    }
    return STATUS_OK;
}

static Status check_version(const json_t *json, Error *error) {
    const json_int_t version = json_integer_value(json_object_get(json, "version"));
    if (!text_equal(json_string_value(json_object_get(json, "format")) ?: "", FORMAT_NAME)) {
        return FAIL(error, "This is not a model that asterism saved. Make one with export "
                           "FILE" PIPELINE_ENDING " of=RESULT.");
    }
    if (version > PIPELINE_FORMAT) {
        return FAIL(error,
                    "The model is in format %lld, which is newer than this program's %d. Update "
                    "asterism, or fit and save it again with this version.",
                    version, PIPELINE_FORMAT);
    }
    return version >= 1 ? STATUS_OK : MODEL_DAMAGED(error, "version", "needs a whole number");
}

typedef struct Source {
    const char *rest;
    size_t size;
    Task *task;
} Source;

static size_t feed(void *buffer, size_t room, void *context) {
    Source *source = context;
    const size_t count = task_check(source->task) == STATUS_OK ? size_min(room, source->size) : 0;
    memcpy(buffer, source->rest, count);
    source->rest += count;
    source->size -= count;
    return count;
}

static Status parse(const char *text, size_t size, json_t **json, Task *task) {
    TRY(memory_require((double)size * TREE_BYTES_PER_BYTE, "Reading this model",
                       "Close other programs.", &task->error));
    json_error_t fault;
    *json = json_load_callback(feed, &(Source){text, size, task}, JSON_REJECT_DUPLICATES, &fault);
    TRY(task_check(task));
    if (*json == NULL && memmem(text, size_min(size, 100), FORMAT_NAME, strlen(FORMAT_NAME))) {
        return FAIL(&task->error,
                    "The model is damaged or cut short, in line %d. Copy it again, or save it "
                    "again from its fit.",
                    fault.line);
    }
    return check_version(*json, &task->error);
}

Status pipeline_read(const Language *language, const char *text, size_t size, Arena *arena,
                     Pipeline *pipeline, Task *task) {
    const Reader reader = {language, arena, task, &task->error};
    json_auto_t *json = NULL;
    *pipeline = (Pipeline){0};
    task_stage(task, "reading the model");
    TRY(parse(text, size, &json, task));

    TRY(read_text(&reader, json, "name", &pipeline->name));
    TRY(read_text(&reader, json, "method", &pipeline->method));
    TRY(read_text(&reader, json, "command", &pipeline->command));
    TRY(read_count(&reader, json_object_get(json, "rows"), "rows", &pipeline->rows));
    TRY(read_texts(&reader, json, "needs", LIMIT_COLUMNS, &pipeline->needs));
    TRY(read_texts(&reader, json, "steps", MOST_STEPS, &pipeline->steps));
    TRY(check_steps(&reader, pipeline->steps));
    TRY(read_features(&reader, json, pipeline));
    TRY(read_models(&reader, json, pipeline));
    TRY(read_outputs(&reader, json, pipeline));
    return arena_check(arena, &task->error);
}
