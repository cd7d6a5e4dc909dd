#include "solution.h"

const Result *solution_map_behind(const State *state, const Space *space) {
    for (const Result *step = space->on; step != NULL; step = step->space.on) {
        if (result_reduction(step)->reducer.distorts) {
            return step;
        }
    }
    const ColumnList *columns = &space->features->columns;
    for (size_t index = 0; index < columns->count; index++) {
        const Result *owner = results_owner(state, columns->columns[index]);
        if (owner != NULL && result_reduction(owner)->reducer.distorts) {
            return owner;
        }
    }
    return NULL;
}

/* Which of a reduction's coordinates a column holds, or their number if none. */
static size_t axis_of(const Result *reduction, const Column *column) {
    const size_t axes = result_reduction(reduction)->coordinates.columns;
    size_t axis = 0;
    while (axis < axes && reduction->columns[axis] != column) {
        axis++;
    }
    return axis;
}

/* The reduction whose coordinates, only scaled, are all the features, as after `use pca.1 pca.2`.
 */
static const Result *reduction_used(const State *state, const Features *features) {
    const Result *owner = results_owner(state, features->columns.columns[0]);
    if (owner == NULL || !result_has_coordinates(owner) || owner->space.features == NULL ||
        result_reduction(owner)->reducer.distorts || features->transform.kind != TRANSFORM_NONE ||
        !weights_equal(&features->weighting, &owner->space.features->weighting) ||
        (features->fills != NULL && features->incomplete_rows > 0)) {
        return NULL;
    }
    for (size_t index = 0; index < features->columns.count; index++) {
        if (axis_of(owner, features->columns.columns[index]) ==
            result_reduction(owner)->coordinates.columns) {
            return NULL;
        }
    }
    return owner;
}

/* The reduction that made a space, if it can be run again. Distances have no twins, so coordinates
 * that were made from them count as the features. */
static const Result *step_before(const State *state, const Space *space) {
    const Result *step = space->on;
    if (step == NULL && space->sample.holds == HOLDS_ROWS) {
        step = reduction_used(state, space->features);
    }
    return step != NULL && result_reduction(step)->reducer.fit != NULL &&
                   step->space.sample.holds == HOLDS_ROWS
               ? step
               : NULL;
}

const Space *solution_origin(const State *state, const Space *space) {
    for (const Result *step; (step = step_before(state, space)) != NULL;) {
        space = &step->space;
    }
    return space;
}

static Status add_picking(Call *call, const Result *reduction, const Features *features,
                          Reducer *reducer) {
    Picking *picking = ARENA_NEW(call->arena, Picking);
    size_t *axes = ARENA_ARRAY(call->arena, size_t, features->columns.count);
    TRY(arena_check(call->arena, call->error));
    for (size_t index = 0; index < features->columns.count; index++) {
        axes[index] = axis_of(reduction, features->columns.columns[index]);
    }
    *picking = (Picking){axes, features->columns.count, features->scaling.kind};
    *reducer = procedure_picker(picking);
    return STATUS_OK;
}

static Status list_reducers(Call *call, const Space *space, Procedure *procedure) {
    size_t count = 0;
    const Result *step;
    for (const Space *next = space; (step = step_before(call->state, next)) != NULL;
         next = &step->space) {
        count += next->on == NULL ? 2 : 1;
    }
    Reducer *reducers = ARENA_ARRAY(call->arena, Reducer, count);
    TRY(arena_check(call->arena, call->error));
    procedure->reducers = reducers;
    procedure->reducer_count = count;

    for (; (step = step_before(call->state, space)) != NULL; space = &step->space) {
        if (space->on == NULL) {
            TRY(add_picking(call, step, space->features, &reducers[--count]));
        }
        reducers[--count] = result_reduction(step)->reducer;
    }
    return STATUS_OK;
}

/* The origin's rows in the space's order, which may also repeat some or leave some out. */
static Status follow_rows(Call *call, const Space *origin, const Space *space, Sample *sample) {
    const size_t count = space->sample.matrix.rows;
    *sample = origin->sample;
    if (origin->rows == space->rows) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    uint32_t *places = ARENA_ARRAY(scratch, uint32_t, call->state->dataset->table.rows);
    uint32_t *rows = ARENA_ARRAY(scratch, uint32_t, count);
    TRY(arena_check(scratch, call->error));

    for (uint32_t place = 0; place < origin->sample.matrix.rows; place++) {
        places[origin->rows[place]] = place;
    }
    for (size_t row = 0; row < count; row++) {
        rows[row] = places[space->rows[row]];
    }
    *sample = sample_take_rows(call->arena, &origin->sample, rows, count);
    sample->weights = space->sample.weights;
    sample->weight_kind = space->sample.weight_kind;
    return arena_check(call->arena, call->error);
}

Status solution_trace(Call *call, const Space *space, Solution *solution) {
    const Space *origin = solution_origin(call->state, space);
    solution->procedure.scale = origin->on == NULL ? origin->features->scaling.kind : SCALE_NONE;
    TRY(list_reducers(call, space, &solution->procedure));
    return follow_rows(call, origin, space, &solution->features);
}

Status solution_of_judged(Call *call, const Judged *judged, Solution *solution) {
    *solution = (Solution){
        .procedure = {.scale = SCALE_NONE,
                      .starts_distorted = solution_map_behind(call->state, &judged->space) != NULL},
        .features = judged->space.sample,
        .labels = judged->clustering.labels,
        .clusters = judged->clustering.clusters,
    };
    if (!judged->refittable) {
        return STATUS_OK;
    }

    solution->procedure.clusterer = &result_partition(judged->result)->clusterer;
    return solution_trace(call, &judged->space, solution);
}
