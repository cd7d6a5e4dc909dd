#include "session/space.h"

#include "base/text.h"
#include "table/features/distances.h"

#include <string.h>

static const char *describe_features(const Features *features, Arena *arena) {
    const Sample *sample = &features->sample;
    if (sample->holds == HOLDS_DISTANCES) {
        return "the table's distances";
    }
    const size_t count = sample_feature_count(sample);
    const char *words =
        space_preparation_words(features->transform.kind, features->scaling.kind, arena);
    size_t numeric = 0;
    for (size_t column = 0; column < sample->matrix.columns; column++) {
        numeric += sample_kind(sample, column) != FEATURE_NOMINAL;
    }
    if (numeric == count || features->scaling.kind == SCALE_GOWER) {
        return arena_format(arena, "%s, %s", text_count(arena, count, "feature"), words);
    }
    return numeric == 0
               ? text_count(arena, count, "nominal feature")
               : arena_format(arena, "%s, %zu nominal and %zu %s",
                              text_count(arena, count, "feature"), count - numeric, numeric, words);
}

Space space_of_features(const Features *features, Arena *arena) {
    return (Space){
        .sample = features->sample,
        .rows = features->rows,
        .names = features->names,
        .description = describe_features(features, arena),
        .features = features,
    };
}

Status space_of_distances(State *state, Arena *arena, Space *space, Task *task) {
    ColumnList columns;
    const Features *features;
    TRY(distances_columns(&state->dataset->table, arena, &columns, &task->error));
    TRY(space_features(state, &columns, (Preparation){0}, &features, task));
    *space = space_of_features(features, arena);
    return STATUS_OK;
}

Space space_of_result(const Result *result, Arena *arena) {
    return (Space){
        .sample = {.matrix = result_reduction(result)->coordinates,
                   .weights = result->space.sample.weights,
                   .weight_kind = result->space.sample.weight_kind},
        .rows = result->space.rows,
        .names = result_reduction(result)->coordinate_names,
        .description = arena_format(
            arena, "the %s of %s",
            text_count(arena, result_reduction(result)->coordinates.columns, "coordinate"),
            result->name),
        .features = result->space.features,
        .on = result,
    };
}

Status space_as_read(const Space *fitted, Arena *arena, Space *space, Task *task) {
    *space = *fitted;
    bool has_numbers = false;
    for (size_t column = 0; column < space->sample.matrix.columns; column++) {
        has_numbers |= sample_kind(&space->sample, column) != FEATURE_NOMINAL;
    }
    if (!fitted->holds_codes || !has_numbers) {
        return STATUS_OK;
    }
    Features *features = ARENA_NEW(arena, Features);
    TRY(arena_check(arena, &task->error));
    TRY(features_as_categories(space->features, arena, features, task));
    *space = space_of_features(features, arena);
    return arena_check(arena, &task->error);
}

ColumnList space_source_columns(const State *state, const Features *features, Arena *arena) {
    const Column **sources = NULL;
    size_t count = 0;
    for (size_t index = 0; index < features->columns.count;
         index = sample_feature_end(&features->sample, index)) {
        const Column *column = features->columns.columns[index];
        ARENA_APPEND(arena, sources, count,
                     column->level != NULL ? state_find_variable(state, column->variable) : column);
    }
    return (ColumnList){count, sources};
}

const char *const *space_feature_names(const Space *space, Arena *arena) {
    const char **names = ARENA_ARRAY(arena, const char *, sample_feature_count(&space->sample));
    for (size_t column = 0, count = 0; names != NULL && column < space->sample.matrix.columns;
         column = sample_feature_end(&space->sample, column)) {
        const char *name = space->names[column];
        if (sample_kind(&space->sample, column) == FEATURE_NOMINAL) {
            const char *level = space->features->columns.columns[column]->level;
            name = arena_format(arena, "%.*s", (int)(strlen(name) - strlen(level) - 1), name);
        }
        names[count++] = name;
    }
    return names;
}

static bool is_gower_coded(const Space *space) {
    return space->on == NULL && space->features != NULL &&
           space->features->scaling.kind == SCALE_GOWER;
}

Metric space_usual_metric(const Space *space) {
    return space->sample.holds == HOLDS_DISTANCES ? METRIC_PRECOMPUTED
           : is_gower_coded(space)                ? METRIC_GOWER
                                                  : METRIC_EUCLIDEAN;
}

bool space_suits_metric(const Space *space, Metric chosen) {
    if (chosen == METRIC_JACCARD) {
        return space->on == NULL && space->features->scaling.kind == SCALE_NONE &&
               space->features->transform.kind == TRANSFORM_NONE;
    }
    return chosen != METRIC_GOWER || is_gower_coded(space);
}

Metric space_metric(const Space *space, Metric chosen) {
    if (space->sample.has_missing) {
        return metric_shared(chosen);
    }
    return chosen == METRIC_GOWER ? METRIC_MANHATTAN : chosen;
}

Metric space_chosen_metric(const Space *space, Metric metric) {
    return metric == METRIC_MANHATTAN && is_gower_coded(space) ? METRIC_GOWER
                                                               : metric_unshared(metric);
}

bool space_is_linear(const Space *space) {
    return space->on != NULL || (space->features->transform.kind == TRANSFORM_NONE &&
                                 space->features->scaling.kind != SCALE_UNIT);
}

ColumnList space_columns(const Space *space) {
    return space->on != NULL
               ? (ColumnList){result_reduction(space->on)->coordinates.columns, space->on->columns}
               : space->features->columns;
}
