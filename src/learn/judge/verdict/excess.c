#include "learn/judge/excess.h"

#include "base/elementary.h"
#include "base/random.h"
#include "learn/cluster/inertia.h"
#include "learn/cluster/lca.h"
#include "learn/replicate.h"
#include "num/neighbours.h"

#include <float.h>
#include <math.h>

enum {
    NEIGHBOUR = 10,
};

/* Keeps the ratios finite when either side fits perfectly. */
static const double widest_log_ratio = 30;

typedef struct Contest {
    const Procedure *procedure;
    const Discreteness *discreteness;
    Excess *excess;
    double real; /* the logarithm of the real data's looseness */
} Contest;

static Status neighbour_spread(const Sample *sample, double *spread, Task *task) {
    SCRATCH(scratch);
    const Matrix *space = &sample->matrix;
    const NeighbourOptions options = {
        .k = NEIGHBOUR, .metric = sample->has_missing ? METRIC_SHARED_EUCLIDEAN : METRIC_EUCLIDEAN};
    Neighbours neighbours;
    TRY(neighbours_find(space, &options, scratch, &neighbours, task));

    double mean = 0;
    for (size_t row = 0; row < space->rows; row++) {
        mean += neighbours.distances[(row + 1) * NEIGHBOUR - 1] / (double)space->rows;
    }
    *spread = mean * mean;
    return STATUS_OK;
}

static Status log_looseness(const Contest *contest, const Sample *features, uint64_t seed,
                            Arena *arena, double *logarithm, Task *task) {
    const Looseness kind = contest->excess->looseness;
    Sample data = *features;
    if (kind != LOOSENESS_WITHIN && !lca_is_method_of(contest->procedure->clusterer)) {
        TRY(discreteness_jitter(contest->discreteness, &features->matrix, random_derive(seed, 0),
                                arena, &data.matrix, task));
    }

    Matrix space;
    double looseness;
    if (kind == LOOSENESS_NEIGHBOURS) {
        TRY(procedure_reduce(contest->procedure, &data, seed, arena, &space, task));
        const Sample reduced = procedure_space(contest->procedure, &data, space);
        TRY(neighbour_spread(&reduced, &looseness, task));
    } else {
        Clustering clustering;
        TRY(procedure_fit(contest->procedure, &data, seed, arena, &space, &clustering, task));
        looseness = clustering.criterion;
        if (isnan(looseness)) {
            const Sample reduced = procedure_space(contest->procedure, &data, space);
            TRY(inertia_measure(&reduced, &clustering, &looseness, &task->error));
        }
    }
    *logarithm = kind == LOOSENESS_LIKELIHOOD ? looseness / (double)data.matrix.rows
                                              : real_log(fmax(looseness, DBL_MIN));
    return STATUS_OK;
}

static Status run_twin(const void *context, size_t index, uint64_t seed, Arena *scratch,
                       void *record, Task *task) {
    (void)index;
    const Contest *contest = context;
    Sample twin;
    TRY(twin_draw(&contest->excess->model, random_derive(seed, 1), scratch, &twin, task));
    return log_looseness(contest, &twin, seed, scratch, record, task);
}

static void collect_twin(void *context, size_t index, const void *record) {
    const Contest *contest = context;
    const double log_ratio = *(const double *)record - contest->real;

    contest->excess->ratios[index] =
        real_exp(fmax(-widest_log_ratio, fmin(log_ratio, widest_log_ratio)));
    contest->excess->tighter += log_ratio <= 0;
}

static Looseness looseness_for(ClusterShape shape) {
    if (shape == CLUSTER_CONNECTED) {
        return LOOSENESS_NEIGHBOURS;
    }
    return shape == CLUSTER_MIXTURE ? LOOSENESS_LIKELIHOOD : LOOSENESS_WITHIN;
}

Status excess_assess(const Solution *solution, const Discreteness *discreteness, size_t twins,
                     size_t most_rows, uint64_t seed, Arena *arena, Excess *excess, Task *task) {
    const Looseness looseness = looseness_for(solution->procedure.clusterer->shape);
    SCRATCH(scratch);
    Solution sample;
    TRY(solution_sample(solution, most_rows, seed, scratch, &sample, &task->error));

    *excess = (Excess){.looseness = looseness,
                       .twins = twins,
                       .rows = sample.features.matrix.rows,
                       .ratios = ARENA_ARRAY(arena, double, twins)};
    TRY(arena_check(arena, &task->error));
    TRY(twin_fit(&sample.features, random_derive(seed, 1), arena, &excess->model, task));

    Contest contest = {.procedure = &solution->procedure,

                       .discreteness = discreteness,
                       .excess = excess};
    TRY(log_looseness(&contest, &sample.features, seed, scratch, &contest.real, task));
    const Replicates replicates = {
        .stage = "clustering twins",
        .count = twins,
        .seed = random_derive(seed, 2),
        .context = &contest,
        .run = run_twin,
        .record_size = sizeof(double),
        .collect = collect_twin,
    };
    TRY(replicates_run(&replicates, task));

    double sum = 0;
    for (size_t twin = 0; twin < twins; twin++) {
        sum += excess->ratios[twin];
    }
    excess->p = (double)(excess->tighter + 1) / (double)(twins + 1);
    excess->excess = 1 - (double)twins / sum;
    excess->beats = excess->p <= EXCESS_LEVEL && excess->excess >= EXCESS_FLOOR;
    return STATUS_OK;
}
