#include "learn/judge/procedure.h"

#include "base/macros.h"
#include "learn/judge/draw.h"
#include "learn/judge/twin.h"

enum {
    QUICK_CELLS = 2000000,
    QUICK_ROWS = 100000,
    MODERATE_CELLS = 100000,
    MODERATE_ROWS = 5000,
    SLOW_ROWS = 1500,
    FEWEST_RUNS_DIVISOR = 5,
};

/* Coordinates are complete numbers, whatever they were made from; the rows keep their weights. */
Sample procedure_space(const Procedure *procedure, const Sample *features, Matrix space) {
    return procedure->reducer_count == 0 ? *features
                                         : (Sample){.matrix = space,
                                                    .weights = features->weights,
                                                    .weight_kind = features->weight_kind};
}

static Status reduce(const Procedure *procedure, const Sample *features, uint64_t seed,
                     Arena *arena, Sample *reduced, Task *task) {
    *reduced = *features;
    for (size_t step = 0; step < procedure->reducer_count; step++) {
        const Reducer *reducer = &procedure->reducers[step];
        Matrix coordinates;
        TRY(sample_require(reduced, reducer->takes, "the reduction", &task->error));
        TRY(reducer->fit(reducer->options, reduced, seed, arena, &coordinates, task));
        *reduced = procedure_space(procedure, features, coordinates);
    }
    return STATUS_OK;
}

Status procedure_reduce(const Procedure *procedure, const Sample *features, uint64_t seed,
                        Arena *arena, Matrix *space, Task *task) {
    Sample reduced;
    TRY(reduce(procedure, features, seed, arena, &reduced, task));
    *space = reduced.matrix;
    return STATUS_OK;
}

Status procedure_fit(const Procedure *procedure, const Sample *features, uint64_t seed,
                     Arena *arena, Matrix *space, Clustering *clustering, Task *task) {
    const Clusterer *clusterer = procedure->clusterer;
    Sample reduced;
    TRY(reduce(procedure, features, seed, arena, &reduced, task));
    *space = reduced.matrix;

    TRY(sample_require(&reduced, clusterer->takes, "the method", &task->error));
    if (clusterer->fit_reduced != NULL && procedure->reducer_count > 0) {
        Solution origin = {*procedure, *features};
        origin.procedure.clusterer = NULL;
        return clusterer->fit_reduced(&reduced, &origin, arena, clustering, task);
    }
    return (clusterer->refit != NULL ? clusterer->refit : clusterer->fit)(
        clusterer->options, &reduced, seed, arena, clustering, task);
}

/* True if the clusters were found among gaps and sizes that are not measurements. */
static bool distorts(const Procedure *procedure) {
    for (size_t step = 0; step < procedure->reducer_count; step++) {
        if (procedure->reducers[step].distorts) {
            return true;
        }
    }
    return procedure->starts_distorted;
}

/* The rows that a refit would have if it could be thinned. */
static size_t comfortable_rows(const Procedure *procedure, size_t columns) {
    const Clusterer *clusterer = procedure->clusterer;
    const RefitCost cost = clusterer != NULL ? clusterer->cost : REFIT_QUICK;

    if (cost == REFIT_SLOW || distorts(procedure)) {
        return SLOW_ROWS;
    }
    const size_t rows = cost == REFIT_QUICK ? size_min(QUICK_ROWS, QUICK_CELLS / columns)
                                            : size_min(MODERATE_ROWS, MODERATE_CELLS / columns);
    return size_max(rows, SLOW_ROWS);
}

static bool needs_all_rows(const Procedure *procedure) {
    return procedure->clusterer != NULL && procedure->clusterer->shape == CLUSTER_CONNECTED;
}

size_t procedure_affordable_rows(const Procedure *procedure, size_t columns) {
    return needs_all_rows(procedure) ? SIZE_MAX : comfortable_rows(procedure, columns);
}

size_t procedure_affordable_runs(const Procedure *procedure, size_t rows, size_t wanted) {
    if (!needs_all_rows(procedure) && !distorts(procedure)) {
        return wanted;
    }
    const size_t runs = wanted * comfortable_rows(procedure, 1) / rows;
    return size_min(wanted, size_max(runs, size_blocks(wanted, FEWEST_RUNS_DIVISOR)));
}

static Status cross_distinct_rows(const Solution *solution, const uint32_t *rows, size_t count,
                                  const Clustering *clustering, Arena *arena, CrossTable *table,
                                  Error *error) {
    SCRATCH(scratch);
    int32_t *before = ARENA_ARRAY(scratch, int32_t, count);
    int32_t *after = ARENA_ARRAY(scratch, int32_t, count);
    uint32_t *once = ARENA_ARRAY(scratch, uint32_t, count);
    TRY(arena_check(scratch, error));

    size_t distinct = 0;
    for (size_t index = 0; index < count; index++) {
        before[distinct] = solution->labels[rows[index]];
        after[distinct] = clustering->labels[index];
        once[distinct] = rows[index];
        distinct += index + 1 == count || rows[index] != rows[index + 1];
    }
    const Sample weighed = {
        .matrix.rows = distinct,
        .weights = sample_take_weights(scratch, &solution->features, once, distinct),
        .weight_kind = solution->features.weight_kind,
    };
    TRY(arena_check(scratch, error));
    return cross_table_weigh(before, after, &weighed, solution->clusters, clustering->clusters,
                             arena, table, error);
}

static Status rescale(const Sample *sample, ScaleKind kind, Task *task) {
    SCRATCH(scratch);
    Scaling scaling;
    TRY(scaling_fit(sample, kind, scratch, &scaling, task));
    return scaling_apply(&scaling, &sample->matrix, &sample->matrix, task);
}

static Status pick(const void *options, const Sample *sample, UNUSED uint64_t seed, Arena *arena,
                   Matrix *coordinates, Task *task) {
    const Picking *picking = options;
    Sample picked = *sample;
    picked.matrix = *coordinates = matrix_create(arena, sample->matrix.rows, picking->count);
    TRY(arena_check(arena, &task->error));

    for (size_t row = 0; row < coordinates->rows; row++) {
        const double *values = matrix_row(&sample->matrix, row);
        for (size_t index = 0; index < picking->count; index++) {
            const size_t axis = picking->axes[index];
            matrix_row(coordinates, row)[index] = axis < sample->matrix.columns ? values[axis] : 0;
        }
    }
    return rescale(&picked, picking->scale, task);
}

Reducer procedure_picker(const Picking *picking) {
    return (Reducer){.fit = pick, .options = picking, .takes = TAKES_WEIGHTS};
}

Status solution_refit(const Solution *solution, const uint32_t *rows, size_t count, uint64_t seed,
                      Arena *arena, Refit *refit, Task *task) {
    const Sample drawn = sample_take_rows(arena, &solution->features, rows, count);
    TRY(arena_check(arena, &task->error));

    /* Gower's ranges define the distance, which a resample must share with the whole. */
    if (solution->procedure.scale != SCALE_GOWER) {
        TRY(rescale(&drawn, solution->procedure.scale, task));
    }

    Matrix space;
    Clustering clustering;
    TRY(procedure_fit(&solution->procedure, &drawn, seed, arena, &space, &clustering, task));
    TRY(cross_distinct_rows(solution, rows, count, &clustering, arena, &refit->table,
                            &task->error));

    refit->labels = clustering.labels;
    refit->renamed = ARENA_ARRAY(arena, int32_t, clustering.clusters + 1);
    TRY(arena_check(arena, &task->error));
    return agreement_match(&refit->table, refit->renamed, task);
}

Status solution_sample(const Solution *solution, size_t most, uint64_t seed, Arena *arena,
                       Solution *sample, Error *error) {
    *sample = *solution;
    if (solution->features.matrix.rows <= most) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    Random random = random_stream(seed, 0);
    const uint32_t *rows = draw_split(scratch, &random, solution->features.matrix.rows, most);
    TRY(arena_check(scratch, error));

    sample->features = sample_take_rows(arena, &solution->features, rows, most);
    sample->labels = draw_labels(arena, solution->labels, rows, most);
    return arena_check(arena, error);
}

Status solution_twin(const Solution *solution, size_t most_rows, uint64_t seed, Arena *arena,
                     Solution *twin, Task *task) {
    SCRATCH(scratch);
    Solution sample;
    TwinModel model;
    *twin = (Solution){.procedure = solution->procedure};
    TRY(solution_sample(solution, most_rows, seed, scratch, &sample, &task->error));
    TRY(twin_fit(&sample.features, random_derive(seed, 1), scratch, &model, task));
    TRY(twin_draw(&model, random_derive(seed, 2), arena, &twin->features, task));
    if (twin->procedure.scale == SCALE_UNIT) {
        /* The one scaling that equal marginals do not carry over. */
        TRY(rescale(&twin->features, SCALE_UNIT, task));
    }
    if (twin->procedure.clusterer == NULL) {
        return STATUS_OK;
    }

    Matrix space;
    Clustering clustering;
    TRY(procedure_fit(&twin->procedure, &twin->features, seed, arena, &space, &clustering, task));
    twin->labels = clustering.labels;
    twin->clusters = clustering.clusters;
    return STATUS_OK;
}
