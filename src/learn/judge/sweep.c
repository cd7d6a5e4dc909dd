#include "learn/judge/sweep.h"

#include "base/macros.h"
#include "base/memory.h"
#include "learn/cluster/inertia.h"
#include "learn/replicate.h"

#include <string.h>

/* A clustering without its pointers, which may cross between processes. */
typedef struct Record {
    Clustering clustering;
    int32_t labels[];
} Record;

typedef struct Sweep {
    const Sample *sample;
    const SweepFit *fits;
    size_t count;
    Clustering *clusterings;
    Arena *arena; /* theirs */
} Sweep;

/* Later values tend to take longer, and threads finish closer together if those go first. */
static size_t fit_of_replicate(const Sweep *sweep, size_t index) {
    return sweep->count - 1 - index;
}

/* Each fit has the seed that its own command would use, so that a user can repeat it. */
static Status run_fit(const void *context, size_t index, UNUSED uint64_t derived_seed,
                      Arena *scratch, void *output, Task *task) {
    const Sweep *sweep = context;
    const SweepFit *fit = &sweep->fits[fit_of_replicate(sweep, index)];
    Record *record = output;

    TRY(fit->clusterer.fit(fit->clusterer.options, sweep->sample, fit->seed, scratch,
                           &record->clustering, task));
    memcpy(record->labels, record->clustering.labels, sweep->sample->matrix.rows * sizeof(int32_t));
    record->clustering.labels = NULL;
    record->clustering.sizes = NULL;
    return STATUS_OK;
}

static void collect_fit(void *context, size_t index, const void *output) {
    const Sweep *sweep = context;
    const Record *record = output;
    const size_t rows = sweep->sample->matrix.rows;

    Clustering *clustering = &sweep->clusterings[fit_of_replicate(sweep, index)];
    *clustering = record->clustering;
    clustering->labels = ARENA_COPY(sweep->arena, int32_t, record->labels, rows);
    clustering->sizes = ARENA_ARRAY(sweep->arena, size_t, clustering->clusters + 1);
    for (size_t row = 0; clustering->sizes != NULL && row < rows; row++) {
        clustering->sizes[record->labels[row]]++;
    }
}

static Status fit_apart(Sweep *sweep, Task *task) {
    const Replicates replicates = {
        .stage = "fitting each value",
        .count = sweep->count,
        .context = sweep,
        .run = run_fit,
        .record_size = sizeof(Record) + sweep->sample->matrix.rows * sizeof(int32_t),
        .collect = collect_fit,
    };
    TRY(replicates_run(&replicates, task));
    return arena_check(sweep->arena, &task->error);
}

static Status fit_together(const Sweep *sweep, Task *task) {
    const void **options = ARENA_ARRAY(sweep->arena, const void *, sweep->count);
    TRY(arena_check(sweep->arena, &task->error));
    for (size_t fit = 0; fit < sweep->count; fit++) {
        options[fit] = sweep->fits[fit].clusterer.options;
    }
    return sweep->fits[0].clusterer.fit_series(options, sweep->count, sweep->sample, sweep->arena,
                                               sweep->clusterings, task);
}

SweepScore sweep_score_alone(const Clustering *clustering) {
    return (SweepScore){
        .clusters = clustering->clusters,
        .noise = clustering->sizes[0],
        .criterion = clustering->degenerate ? (double)NAN : clustering->criterion,
        .inertia = (double)NAN,
        .silhouette = (double)NAN,
        .degenerate = clustering->degenerate,
    };
}

Status sweep_score(const Sample *sample, const SweepFit *fits, const Clustering *clusterings,
                   size_t count, SweepScore *scores, Task *task) {
    SCRATCH(scratch);
    Silhouette *silhouettes = ARENA_ARRAY(scratch, Silhouette, count);
    TRY(arena_check(scratch, &task->error));
    const SilhouetteOptions options = {.metric = fits[0].clusterer.metric,
                                       .seed = fits[0].seed,
                                       .weights = sample->weights,
                                       .weight_kind = sample->weight_kind};
    TRY(silhouette_score(&sample->matrix, clusterings, count, &options, scratch, silhouettes,
                         task));

    for (size_t fit = 0; fit < count; fit++) {
        scores[fit] = sweep_score_alone(&clusterings[fit]);
        scores[fit].silhouette = silhouettes[fit].mean;
        scores[fit].sampled = silhouettes[fit].sampled;
        TRY(task_check(task));
        TRY(inertia_measure(sample, &clusterings[fit], &scores[fit].inertia, &task->error));
    }
    return STATUS_OK;
}

Status sweep_run(const Sample *sample, const SweepFit *fits, size_t count, SweepScore *scores,
                 Task *task) {
    TRY(memory_require(8.0 * (double)count * (double)sample->matrix.rows, "The sweep",
                       "Try fewer values, or keep fewer rows.", &task->error));
    SCRATCH(scratch);
    Sweep sweep = {sample, fits, count, ARENA_ARRAY(scratch, Clustering, count), scratch};
    TRY(arena_check(scratch, &task->error));

    TRY(fits[0].clusterer.fit_series != NULL ? fit_together(&sweep, task)
                                             : fit_apart(&sweep, task));
    return sweep_score(sample, fits, sweep.clusterings, count, scores, task);
}

size_t sweep_suggest(const SweepScore *scores, size_t count, size_t rows, bool by_criterion) {
    size_t best = count;
    double least = (double)INFINITY;
    for (size_t fit = 0; fit < count; fit++) {
        const double loss = by_criterion ? scores[fit].criterion : -scores[fit].silhouette;
        if (!scores[fit].degenerate && 2 * scores[fit].noise <= rows && loss < least) {
            least = loss;
            best = fit;
        }
    }
    return best;
}
