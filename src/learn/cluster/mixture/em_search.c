/* The search among starts. Each gets a short run; the better half go twice as far, and so on,
 * until the best eighth reach their maximum. One that cannot catch up is left. */
#include "em.h"

#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "em_meter.h"

#include <math.h>
#include <string.h>

enum {
    SHORT_RUN = 20,    /* iterations */
    LAST_CHANCE = 200, /* iterations for a degenerate winner, whose likelihood may rise for ever */
    FEWEST_FINALISTS = 2,

    /* There is one of each of these for every so many starts. */
    STARTS_PER_FINALIST = 8,
    STARTS_PER_SAMPLE_FINALIST = 4,
    STARTS_PER_PROMOTION = 6,
    STARTS_PER_PROMOTED_FINALIST = 24,
    STARTS_PER_VARIATION = 4,
    STARTS_PER_VAIN_TURN = 30,

    MOST_VAIN_TURNS = 4,
    TURNS_PER_VAIN_TURN = 4,
    SHARED_ROWS = 8192,  /* with so many, the threads can share a run rather than take one each */
    RUNS_PER_THREAD = 4, /* with so many, they end close together without sharing */

    /* Starts are sifted on a sample where that spares half of the rows. */
    FEWEST_SAMPLE_ROWS = 2500,
    SAMPLE_ROWS_PER_MEAN = 10,
    SAMPLE_SAVING = 2,
    FEWEST_SIFTED_STARTS = 10,
};

/* Fits this close in log-likelihood count as the same. */
static const double AGREEMENT = 0.01;

/* A run is left while it trails the best by more than so many times what it gained in the later
 * half of its iterations. */
static const double HOPELESS = 4;

/* A sample's maxima are only roughly where the whole table's are. */
static const double SAMPLE_TOLERANCE = 1e-6;

typedef struct Field {
    const EmModel *model;
    EmOptions options;
    uint64_t seed;
    const double *origin; /* the fit that the starts are variations of, or NULL */
    EmRun *runs;
    size_t count;
    size_t degenerate_starts;

    /* These only serve to tell the pace. */
    size_t whole_rows;        /* if the field is on a sample of them */
    size_t sample_iterations; /* that the best fit took, if the field follows such a one */
} Field;

/* Some of a field's runs, to be taken as far as the limits. */
typedef struct Round {
    const Field *field;
    EmRun **runs;
    EmLimits limits;
    EmMeter meter;
} Round;

static Status field_create(Field *field, size_t count, Arena *arena, Error *error) {
    const size_t parameters = field->model->parameter_count;
    TRY(memory_require(8.0 * (double)count * (double)parameters, "The search among starts",
                       "Lower n_init.", error));
    field->runs = ARENA_ARRAY(arena, EmRun, count);
    field->count = count;
    for (size_t index = 0; field->runs != NULL && index < count; index++) {
        field->runs[index] = em_begin(ARENA_ARRAY(arena, double, parameters));
    }
    return arena_check(arena, error);
}

static Status make_start(void *context, size_t index, Task *task) {
    const Field *field = context;
    const EmModel *model = field->model;
    const uint64_t seed = random_derive(field->seed, index);
    double *parameters = field->runs[index].parameters;
    SCRATCH(scratch);
    void *workspace;
    TRY(model->prepare(model->context, scratch, &workspace, task));
    return field->origin != NULL
               ? model->vary(workspace, field->origin, index, seed, parameters, task)
               : model->start(workspace, index, seed, parameters, task);
}

/* A distant limit says nothing, so a run is counted on to go as far again at most. */
static size_t iterations_due(const EmRun *run, EmLimits limits) {
    return size_min(limits.iterations - run->iterations, size_max(SHORT_RUN, run->iterations));
}

/* In rows passed over, after a round. The finalists take about as many iterations on all the rows
 * as they did on a sample; nothing else is sure to come. */
static size_t work_ahead(const Field *field, EmLimits limits) {
    const size_t left =
        field->sample_iterations - size_min(field->sample_iterations, limits.iterations);
    return FEWEST_FINALISTS * (limits.iterations * field->whole_rows + left * field->model->rows);
}

static Status climb(void *context, size_t index, Task *task) {
    Round *round = context;
    EmRun *run = round->runs[index];
    const EmModel *model = round->field->model;
    SCRATCH(scratch);
    void *workspace;
    TRY(model->prepare(model->context, scratch, &workspace, task));
    return em_meter_climb(&round->meter, iterations_due(run, round->limits), model, workspace,
                          round->limits, run, task);
}

static Status run_round(Round *round, size_t count, const char *stage, Task *task) {
    const size_t rows = round->field->model->rows;
    size_t work = work_ahead(round->field, round->limits);
    for (size_t index = 0; index < count; index++) {
        work += iterations_due(round->runs[index], round->limits) * rows;
    }
    em_meter_begin(&round->meter, stage, work, task);

    if (rows < SHARED_ROWS || count >= RUNS_PER_THREAD * task->threads) {
        return parallel_each(task, count, climb, round);
    }
    for (size_t index = 0; index < count; index++) {
        TRY(climb(round, index, task));
    }
    return STATUS_OK;
}

static bool is_better(EmScore score, EmScore other, double margin) {
    return score.health != other.health ? score.health < other.health
                                        : score.log_likelihood > other.log_likelihood + margin;
}

/* The best first; equals keep their order. */
static void rank(const Field *field) {
    EmRun *runs = field->runs;
    for (size_t index = 1; index < field->count; index++) {
        const EmRun run = runs[index];
        size_t place = index;
        for (; place > 0 && is_better(run.score, runs[place - 1].score, 0); place--) {
            runs[place] = runs[place - 1];
        }
        runs[place] = run;
    }
}

static bool is_hopeless(const Field *field, const EmRun *run) {
    const EmScore best = field->runs[0].score;
    return best.health == run->score.health &&
           best.log_likelihood - run->score.log_likelihood > HOPELESS * run->latest_gain;
}

/* Until the best `leaders` runs have all reached the limits. One that degenerates on the way falls
 * behind, and the next takes its place. */
static Status advance(const Field *field, size_t leaders, EmLimits limits, const char *stage,
                      Task *task) {
    SCRATCH(scratch);
    Round round = {field, ARENA_ARRAY(scratch, EmRun *, field->count), limits};
    TRY(arena_check(scratch, &task->error));

    for (;;) {
        size_t count = 0;
        for (size_t index = 0; index < size_min(leaders, field->count); index++) {
            EmRun *run = &field->runs[index];
            round.runs[count] = run;
            count += em_can_climb(run, limits) && !is_hopeless(field, run);
        }
        if (count == 0) {
            return STATUS_OK;
        }
        TRY(run_round(&round, count, stage, task));
        rank(field);
    }
}

static double agreement(const Field *field) {
    return fmax(AGREEMENT, field->options.tolerance * field->model->weight);
}

/* Each of a ranked field's runs takes the place of those that agree with it. */
static void merge_equals(Field *field) {
    size_t kept = 1;
    for (size_t index = 1; index < field->count; index++) {
        const EmRun run = field->runs[index];
        if (is_better(field->runs[kept - 1].score, run.score, agreement(field))) {
            field->runs[kept++] = run;
        } else {
            field->runs[kept - 1].starts += run.starts;
        }
    }
    field->count = kept;
}

/* Doubles the runs' iterations again and again, and halves the runs until the finalists are left.
 */
static Status compete(Field *field, size_t finalists, Task *task) {
    const EmOptions *options = &field->options;
    EmLimits limits = {.tolerance = options->tolerance};
    size_t iterations = field->count > 1 ? SHORT_RUN : options->max_iterations;
    for (size_t leaders = field->count; limits.iterations < options->max_iterations;
         leaders = size_max(finalists, leaders / 2), iterations *= 2) {
        limits.iterations = size_min(iterations, options->max_iterations);
        TRY(advance(field, leaders, limits,
                    leaders > finalists ? "trying starts" : "finishing the best starts", task));
    }
    return STATUS_OK;
}

static Status compete_afresh(Field *field, size_t count, size_t finalists, Arena *arena,
                             Task *task) {
    TRY(field_create(field, count, arena, &task->error));
    TRY(parallel_each_staged(task, "making starts", count, make_start, field));
    TRY(compete(field, finalists, task));
    for (size_t index = 0; index < count; index++) {
        const EmScore score = field->runs[index].score;
        field->degenerate_starts += score.log_likelihood > field->runs[0].score.log_likelihood;
    }
    return STATUS_OK;
}

static size_t share_of(size_t starts, size_t divisor) {
    return size_max(FEWEST_FINALISTS, starts / divisor);
}

const uint32_t *em_sifting_rows(const EmOptions *options, size_t rows, size_t means, uint64_t seed,
                                Arena *arena, size_t *count) {
    *count = size_max(FEWEST_SAMPLE_ROWS, SAMPLE_ROWS_PER_MEAN * means);
    if (options->starts < FEWEST_SIFTED_STARTS || rows < SAMPLE_SAVING * *count) {
        *count = 0;
        return NULL;
    }
    uint32_t *chosen = ARENA_ARRAY(arena, uint32_t, *count);
    Random random = random_stream(seed, 0);
    for (size_t index = 0; chosen != NULL && index < *count; index++) {
        const size_t first = index * rows / *count;
        const size_t end = (index + 1) * rows / *count;
        chosen[index] = (uint32_t)(first + random_below(&random, end - first));
    }
    return chosen;
}

/* The sample's best fits compete on all the rows, with the first start, which has seen them all. */
static Status compete_after_sample(Field *field, const EmModel *sample, Arena *arena, Task *task) {
    const size_t starts = field->options.starts;
    Field heats = {.model = sample,
                   .options = field->options,
                   .seed = ~field->seed,
                   .whole_rows = field->model->rows};
    heats.options.tolerance = fmax(field->options.tolerance, SAMPLE_TOLERANCE);
    SCRATCH(scratch);
    TRY(compete_afresh(&heats, starts - 1, share_of(starts, STARTS_PER_SAMPLE_FINALIST), scratch,
                       task));
    merge_equals(&heats);
    field->degenerate_starts = heats.degenerate_starts;
    field->sample_iterations = heats.runs[0].iterations;

    const size_t promoted = size_min(heats.count, share_of(starts, STARTS_PER_PROMOTION));
    TRY(field_create(field, 1 + promoted, arena, &task->error));
    TRY(make_start(field, 0, task));
    for (size_t index = 0; index < promoted; index++) {
        EmRun *run = &field->runs[1 + index];
        memcpy(run->parameters, heats.runs[index].parameters,
               sample->parameter_count * sizeof(double));
        run->starts = heats.runs[index].starts;
    }
    return compete(field, share_of(starts, STARTS_PER_PROMOTED_FINALIST), task);
}

/* Replaces the winner by the best of its variations, if that is better. */
static Status try_variations(const Field *field, size_t turn, EmRun *winner, bool *improved,
                             Task *task) {
    const size_t count = field->options.starts / STARTS_PER_VARIATION;
    Field variations = {.model = field->model,
                        .options = field->options,
                        .seed = random_derive(field->seed, field->options.starts + turn),
                        .origin = winner->parameters};
    SCRATCH(scratch);
    TRY(compete_afresh(&variations, count, share_of(count, STARTS_PER_FINALIST), scratch, task));

    merge_equals(&variations);

    const EmRun *best = &variations.runs[0];
    *improved =
        best->score.health == EM_SOUND && is_better(best->score, winner->score, agreement(field));
    if (*improved) {
        double *parameters = winner->parameters;
        memcpy(parameters, best->parameters, field->model->parameter_count * sizeof(double));
        *winner = *best;
        winner->parameters = parameters;
    }
    return STATUS_OK;
}

/* Goes on until several turns in a row have been in vain, or only one if many starts agreed. */
static Status improve_winner(const Field *field, EmRun *winner, Task *task) {
    const size_t starts = field->options.starts;
    const bool agreed = winner->starts * STARTS_PER_FINALIST >= starts;
    const size_t patience = size_min(starts / STARTS_PER_VAIN_TURN, agreed ? 1 : MOST_VAIN_TURNS);

    for (size_t turn = 0, vain = 0; vain < patience && turn < TURNS_PER_VAIN_TURN * patience;
         turn++) {
        bool improved;
        TRY(try_variations(field, turn, winner, &improved, task));
        vain = improved ? 0 : vain + 1;
    }
    return STATUS_OK;
}

/* Only a degenerate winner has any way left to go, and it goes all of it only if it recovers. */
static Status finish_winner(const Field *field, Task *task) {
    const EmOptions *options = &field->options;
    const size_t chance =
        size_min(field->runs[0].iterations + LAST_CHANCE, options->max_iterations);
    const char *stage = "finishing the best starts";
    TRY(advance(field, 1, (EmLimits){chance, options->tolerance, true}, stage, task));
    return advance(field, 1, (EmLimits){options->max_iterations, options->tolerance}, stage, task);
}

Status em_search(const EmModel *model, const EmModel *sample, const EmOptions *options,
                 uint64_t seed, Arena *arena, EmFit *fit, Task *task) {
    SCRATCH(scratch);
    Field field = {.model = model, .options = *options, .seed = seed};
    const size_t finalists = share_of(options->starts, STARTS_PER_FINALIST);
    TRY(sample != NULL ? compete_after_sample(&field, sample, scratch, task)
                       : compete_afresh(&field, options->starts, finalists, scratch, task));

    TRY(finish_winner(&field, task));
    merge_equals(&field);

    *fit = (EmFit){field.runs[0], field.degenerate_starts};
    EmRun *best = &fit->best;
    TRY(improve_winner(&field, best, task));
    best->parameters = ARENA_COPY(arena, double, best->parameters, model->parameter_count);
    return arena_check(arena, &task->error);
}
