#include "learn/judge/accuracy.h"

#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "learn/judge/draw.h"
#include "learn/replicate.h"
#include "num/quantile.h"

#include <math.h>

enum {
    PAIRS_PER_BLOCK = 32,
};

static const double least_dropped = 0.05;
static const double most_dropped = 0.75;
static const double confidence = 0.95;

/* A network's centralities, and its edges pair by pair. */
typedef struct Measures {
    Matrix centralities;
    double *edges;
} Measures;

typedef struct Study {
    const AccuracySubject *subject;
    size_t pairs;
    size_t observations;
    Measures whole;
    size_t kept[ACCURACY_LEVELS];
    Matrix edges;        /* a row for each pair, with a value for each bootstrap that worked */
    Matrix correlations; /* a row for each measure and level */
    AccuracySpread *spreads;
    Accuracy *accuracy;
} Study;

static Status measure(const Study *study, const Matrix *weights, Arena *arena, Measures *measures,
                      Error *error) {
    *measures = (Measures){matrix_create(arena, CENTRALITIES, weights->rows),
                           ARENA_ARRAY(arena, double, study->pairs)};
    TRY(arena_check(arena, error));
    centrality_measure(weights, study->subject->communities, &measures->centralities);
    for (size_t first = 0, pair = 0; first < weights->rows; first++) {
        for (size_t second = first + 1; second < weights->rows; second++) {
            measures->edges[pair++] = matrix_row(weights, first)[second];
        }
    }
    return STATUS_OK;
}

/* `measures` is left empty if the resample's correlations cannot be inverted. */
static Status refit(const Study *study, const Sample *resample, Arena *arena, Measures *measures,
                    Task *task) {
    *measures = (Measures){0};
    TRY(arena_check(arena, &task->error));
    Invertible source;
    Network network;
    if (invertible_correlations(resample, study->subject->method, "", NULL, arena, &source, task) !=
            STATUS_OK ||
        network_refit(&source, study->subject->gamma, arena, &network, task) != STATUS_OK) {
        TRY(memory_check(&task->error));
        return task_check(task);
    }
    return measure(study, &network.weights, arena, measures, &task->error);
}

/* The record is the edges, or starts with NaN. */
static Status run_bootstrap(const void *context, UNUSED size_t index, uint64_t seed, Arena *scratch,
                            void *record, Task *task) {
    const Study *study = context;
    Random random = random_stream(seed, 0);
    const Sample resample = draw_observations(
        scratch, study->subject->sample,
        draw_with_repeats(scratch, &random, study->observations, study->observations),
        study->observations);
    Measures measures;
    TRY(refit(study, &resample, scratch, &measures, task));

    double *edges = record;
    for (size_t pair = 0; pair < study->pairs; pair++) {
        edges[pair] = measures.edges != NULL ? measures.edges[pair] : (double)NAN;
    }
    return STATUS_OK;
}

static void collect_bootstrap(void *context, size_t index, const void *record) {
    const Study *study = context;
    const double *edges = record;
    if (isnan(edges[0])) {
        study->accuracy->failed++;
        return;
    }
    for (size_t pair = 0; pair < study->pairs; pair++) {
        matrix_row(&study->edges, pair)[index - study->accuracy->failed] = edges[pair];
    }
}

static Status run_dropping(const void *context, size_t index, uint64_t seed, Arena *scratch,
                           void *record, Task *task) {
    const Study *study = context;
    const size_t kept = study->kept[index % ACCURACY_LEVELS];
    Random random = random_stream(seed, 0);
    const Sample resample =
        draw_observations(scratch, study->subject->sample,
                          draw_split(scratch, &random, study->observations, kept), kept);
    Measures measures;
    TRY(refit(study, &resample, scratch, &measures, task));

    double *correlations = record;
    for (size_t kind = 0; measures.edges != NULL && kind < ACCURACY_MEASURES; kind++) {
        const double correlation =
            kind == ACCURACY_EDGES
                ? correlation_pearson(measures.edges, study->whole.edges, study->pairs)
                : correlation_pearson(matrix_row(&measures.centralities, kind),
                                      matrix_row(&study->whole.centralities, kind),
                                      measures.centralities.columns);
        correlations[kind] = isnan(correlation) ? 0 : correlation;
    }
    return STATUS_OK;
}

static void collect_dropping(void *context, size_t index, const void *record) {
    const Study *study = context;
    for (size_t kind = 0; kind < ACCURACY_MEASURES; kind++) {
        double *values =
            matrix_row(&study->correlations, kind * ACCURACY_LEVELS + index % ACCURACY_LEVELS);
        values[index / ACCURACY_LEVELS] = ((const double *)record)[kind];
    }
}

/* Reorders the values. */
static AccuracySpread spread_of(double *values, size_t count) {
    double sum = 0;
    size_t nonzero = 0;
    for (size_t index = 0; index < count; index++) {
        sum += values[index];
        nonzero += values[index] != 0;
    }
    const double tail = fmax((1 - confidence) / 2 * (double)(count + 1) - 1, 0);
    return (AccuracySpread){
        .mean = sum / (double)count,
        .low = quantile_at(values, count, tail),
        .high = quantile_at(values, count, (double)(count - 1) - tail),
        .share_nonzero = (double)nonzero / (double)count,
    };
}

static Status summarise_edges(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Study *study = context;
    for (size_t pair = begin; pair < end; pair++) {
        study->spreads[pair] = spread_of(matrix_row(&study->edges, pair),
                                         study->accuracy->runs - study->accuracy->failed);
    }
    return STATUS_OK;
}

static void summarise_dropping(const Study *study) {
    Accuracy *accuracy = study->accuracy;
    for (size_t kind = 0; kind < ACCURACY_MEASURES; kind++) {
        for (size_t level = 0; level < ACCURACY_LEVELS; level++) {
            double *values = matrix_row(&study->correlations, kind * ACCURACY_LEVELS + level);
            const size_t count = size_blocks(accuracy->runs - level, ACCURACY_LEVELS);
            size_t agreeing = 0;
            for (size_t index = 0; index < count; index++) {
                agreeing += values[index] > ACCURACY_AGREEMENT;
            }
            if ((double)agreeing / (double)count > confidence) {
                accuracy->cs[kind] = accuracy->dropped[level];
            }
            accuracy->correlations[kind][level] = spread_of(values, count);
        }
    }
}

/* Halves round to even, as in R. */
static void choose_levels(Study *study) {
    const double all = (double)study->observations;
    const double step = (most_dropped - least_dropped) / (ACCURACY_LEVELS - 1);
    for (size_t level = 0; level < ACCURACY_LEVELS; level++) {
        const double kept = rint((1 - (least_dropped + (double)level * step)) * all);
        study->kept[level] = (size_t)kept;
        study->accuracy->dropped[level] = 1 - kept / all;
    }
}

static Status resample(Study *study, uint64_t seed, Task *task) {
    const size_t runs = study->accuracy->runs;
    TRY(replicates_run(&(Replicates){.stage = "bootstrapping the edges",
                                     .count = runs,
                                     .seed = random_derive(seed, 0),
                                     .context = study,
                                     .run = run_bootstrap,
                                     .record_size = study->pairs * sizeof(double),
                                     .collect = collect_bootstrap},
                       task));
    if (2 * study->accuracy->failed > runs) {
        return FAIL(&task->error,
                    "Most bootstrap samples gave no network, because their correlations could not "
                    "be inverted. Choose fewer features, or leave out those that hardly vary.");
    }
    return replicates_run(&(Replicates){.stage = "dropping rows",
                                        .count = runs,
                                        .seed = random_derive(seed, 1),
                                        .context = study,
                                        .run = run_dropping,
                                        .record_size = ACCURACY_MEASURES * sizeof(double),
                                        .collect = collect_dropping},
                          task);
}

Status accuracy_assess(const AccuracySubject *subject, size_t runs, uint64_t seed, Arena *arena,
                       Accuracy *accuracy, Task *task) {
    const size_t pairs = subject->weights->rows * (subject->weights->rows - 1) / 2;
    TRY(memory_require((double)pairs * (double)runs * sizeof(double), "The bootstrap",
                       "Lower runs, or choose fewer features.", &task->error));
    SCRATCH(scratch);
    Study study = {
        .subject = subject,
        .pairs = pairs,
        .edges = matrix_create(scratch, pairs, runs),
        .correlations = matrix_create(scratch, (size_t)ACCURACY_MEASURES * ACCURACY_LEVELS,
                                      size_blocks(runs, ACCURACY_LEVELS)),
        .spreads = ARENA_ARRAY(arena, AccuracySpread, pairs),
        .accuracy = accuracy,
    };
    *accuracy = (Accuracy){.runs = runs, .edges = study.spreads};
    TRY(arena_check(arena, &task->error));
    TRY(draw_count_observations(subject->sample, &study.observations, &task->error));
    TRY(measure(&study, subject->weights, scratch, &study.whole, &task->error));
    choose_levels(&study);

    TRY(resample(&study, seed, task));
    summarise_dropping(&study);
    return parallel_blocks(task, pairs, PAIRS_PER_BLOCK, summarise_edges, &study);
}
