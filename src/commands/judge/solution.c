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

Status solution_trace(Call *call, const Space *space, Solution *solution) {
    /* Distances have no twins, so coordinates that were made from them count as the features. */
    size_t count = 0;
    const Space *origin = space;
    for (; origin->on != NULL && result_reduction(origin->on)->reducer.fit != NULL &&
           origin->on->space.sample.holds == HOLDS_ROWS;
         origin = &origin->on->space) {
        count++;
    }
    Reducer *reducers = ARENA_ARRAY(call->arena, Reducer, count);
    TRY(arena_check(call->arena, call->error));
    const Result *step = space->on;
    for (size_t left = count; left > 0 && step != NULL; left--, step = step->space.on) {
        reducers[left - 1] = result_reduction(step)->reducer;
    }

    solution->features = origin->sample;
    solution->procedure.scale = origin->on == NULL ? origin->features->scaling.kind : SCALE_NONE;
    solution->procedure.reducers = reducers;
    solution->procedure.reducer_count = count;
    return STATUS_OK;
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

    TRY(solution_trace(call, &judged->space, solution));
    solution->procedure.clusterer = &result_partition(judged->result)->clusterer;
    if (judged->repeats != NULL && solution->procedure.reducer_count > 0) {
        solution->features.weights = NULL;
        solution->features = sample_take_rows(call->arena, &solution->features, judged->repeats,
                                              judged->space.sample.matrix.rows);
    }
    return arena_check(call->arena, call->error);
}
