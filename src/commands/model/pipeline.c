#include "commands/pipeline.h"

#include "learn/cluster/labels.h"
#include "writeup/prose.h"

#include <string.h>

static const char *list_commands_with_models(const Call *call, Arena *arena) {
    const char **names = NULL;
    size_t count = 0;
    for (const Command *const *command = call->language->commands; *command != NULL; command++) {
        if ((*command)->model != NULL) {
            ARENA_APPEND(arena, names, count, (*command)->name);
        }
    }
    return prose_list(arena, names, count);
}

static Status take_models(Call *call, const Result *fit, Arena *arena, Pipeline *pipeline) {
    for (const Result *step = fit; step != NULL; step = step->space.on) {
        if (step->space.sample.holds != HOLDS_ROWS) {
            return FAIL(call->error,
                        "%s was fitted to a table of %s, so it cannot place rows. Fit it to the "
                        "rows behind that table.",
                        step->name, sample_holds_words(step->space.sample.holds));
        }
        if (step->model.type == NULL || step->space.features == NULL) {
            return FAIL(call->error, "%s has no rule for placing new rows. Those that have are %s.",
                        step->verb, list_commands_with_models(call, arena));
        }
        pipeline->model_count++;
    }
    Model *models = ARENA_ARRAY(arena, Model, pipeline->model_count);
    TRY(arena_check(arena, call->error));
    size_t place = pipeline->model_count;
    for (const Result *step = fit; step != NULL; step = step->space.on) {
        models[--place] = step->model;
    }
    pipeline->models = models;
    return STATUS_OK;
}

/* The features go by the names that they had when the first model was fitted. */
static Status take_features(const Result *fit, Arena *arena, Pipeline *pipeline, Task *task) {
    while (fit->space.on != NULL) {
        fit = fit->space.on;
    }
    const Features *fitted = fit->space.features;
    PipelineFeature *features = ARENA_ARRAY(arena, PipelineFeature, fitted->columns.count);
    TRY(arena_check(arena, &task->error));
    for (size_t index = 0; index < fitted->columns.count; index++) {
        const char *name = fit->fitted_names[index];
        const char *level = fitted->columns.columns[index]->level;
        features[index] = (PipelineFeature){
            level != NULL ? arena_slice(arena, name, strlen(name) - strlen(level) - 1) : name,
            level};
    }
    pipeline->feature_count = fitted->columns.count;
    pipeline->features = features;
    pipeline->preparation = *fitted;

    SCRATCH(scratch);
    const RowSet rows = features_spread_rows(fitted, DRIFT_MOST_ROWS, scratch);
    TRY(arena_check(scratch, &task->error));
    return drift_baselines(&fitted->columns, rows, arena, &pipeline->baselines, task);
}

/* A model can have more clusters than its fit filled: a component that was no row's likeliest. */
static void take_outputs(const State *state, const Result *fit, Arena *arena, Pipeline *pipeline) {
    const ClusteringPart *partition = result_partition(fit);
    const char **names = ARENA_ARRAY(arena, const char *, fit->model.outputs + 1);
    size_t *sizes = ARENA_ARRAY(arena, size_t, fit->model.outputs + 1);
    double *shares = ARENA_ARRAY(arena, double, fit->model.outputs + 1);
    const Sample *sample = &fit->space.sample;
    const double total = sample_total(sample);
    const double *totals =
        result_is_clustering(fit) ? labels_totals(&partition->clustering, sample, arena) : NULL;
    if (names == NULL || sizes == NULL || shares == NULL) {
        return;
    }
    for (size_t label = 0; totals != NULL && label <= partition->clustering.clusters; label++) {
        names[label] = partition->cluster_names != NULL ? partition->cluster_names[label] : NULL;
        sizes[label] = partition->clustering.sizes[label];
        shares[label] = totals[label] / total;
    }
    for (size_t axis = 0; result_has_coordinates(fit) && axis < fit->model.outputs; axis++) {
        names[axis + 1] = results_axis_name(state, fit->columns[axis]->variable);
    }
    pipeline->names = names;
    pipeline->sizes = sizes;
    pipeline->shares = shares;
    pipeline->metric = partition->clusterer.metric;
}

Status pipeline_of_result(Call *call, const Result *fit, Arena *arena, Pipeline *pipeline) {
    *pipeline = (Pipeline){
        .name = fit->name,
        .method = fit->topic.method,
        .command = fit->line,
        .rows = (size_t)round(sample_total(&fit->space.sample)),
    };
    TRY(take_models(call, fit, arena, pipeline));
    TRY(take_features(fit, arena, pipeline, call->task));
    take_outputs(call->state, fit, arena, pipeline);
    return arena_check(arena, call->error);
}
