#include "../solution.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/random.h"
#include "base/text.h"
#include "learn/judge/twin.h"
#include "resampled.h"
#include "study.h"

enum {
    USUAL_SEEDS = 10,
    USUAL_RESAMPLES = 100,
    FEWEST_SEEDS = 2,
    TWIN_RUNS = 20,
    FEWEST_ROWS = 4,
    RIVAL_ROWS = 40000, /* a tree takes time in the square of the rows */
};

/* What by=method tries, each with the clustering's own k. */
static const char *const rivals[] = {"kmeans", "hclust", "gmm", "kmedoids"};

static Status add_rival(Call *call, const StabilityStudy *study, const char *verb,
                        Clusterer *clusterer) {
    const Command *command;
    TRY(command_require(call->language, verb, &command, call->error));
    if (command->clusterer == NULL) {
        return FAIL(call->error, "%s is not a clustering method. Try method=hclust or method=gmm.",
                    command->name);
    }
    const char *statement = command_option(command, "k") != NULL
                                ? arena_format(call->arena, "%s k=%zu", command->name,
                                               study->judged.clustering.clusters)
                                : command->name;

    Call inner;
    TRY(call_nest(call, statement, &inner));
    return call_clusterer(&inner, &study->judged.space, clusterer);
}

static Status choose_rivals(Call *call, StabilityStudy *study, StabilityOptions *options) {
    Clusterer *methods = ARENA_ARRAY(call->arena, Clusterer, COUNT_OF(rivals));
    study->run_names = ARENA_ARRAY(call->arena, const char *, COUNT_OF(rivals));
    TRY(arena_check(call->arena, call->error));
    options->methods = methods;

    if (call_has(call, "method")) {
        study->run_names[options->runs++] = call_text(call, "method");
        return add_rival(call, study, study->run_names[0], methods);
    }
    const size_t most = call_has(call, "runs") ? call_size(call, "runs") : COUNT_OF(rivals);
    const Result *own = study->judged.result;
    for (size_t index = 0; index < COUNT_OF(rivals) && options->runs < most; index++) {
        const Command *rival = command_find(call->language, rivals[index]);
        const bool suits = sample_require(&study->judged.space.sample, rival->takes, rival->name,
                                          call->error) == STATUS_OK;
        if (suits && (own == NULL || !text_equal(own->verb, rivals[index]))) {
            TRY(add_rival(call, study, rivals[index], &methods[options->runs]));
            study->run_names[options->runs++] = rivals[index];
        }
    }
    /* The last refusal says why there is none. */
    return options->runs > 0 ? STATUS_OK : STATUS_FAILED;
}

static size_t usual_runs(const Solution *solution, StabilityKind kind) {
    const Procedure *procedure = &solution->procedure;
    if (kind != STABILITY_BY_SEED) {
        return procedure_affordable_runs(procedure, solution->features.matrix.rows,
                                         USUAL_RESAMPLES);
    }
    const bool is_random = procedure->clusterer->uses_seed || procedure->reducer_count > 0;
    return is_random ? USUAL_SEEDS : FEWEST_SEEDS;
}

static Status plan(Call *call, StabilityStudy *study, const Solution *solution,
                   StabilityOptions *options) {
    *options = (StabilityOptions){.kind = study->kind, .seed = call_seed(call)};
    if (study->kind == STABILITY_BY_METHOD) {
        TRY(choose_rivals(call, study, options));
        if (options->methods[0].shape != CLUSTER_CONNECTED) {
            options->most_rows = call_has(call, "rows") ? call_size(call, "rows") : RIVAL_ROWS;
        }
        return STATUS_OK;
    }
    if (solution->procedure.clusterer == NULL) {
        return FAIL(call->error,
                    "%s holds labels, but no method that could be run again. Try stability "
                    "by=method, which asks whether any method finds these groups.",
                    study->judged.name);
    }

    options->runs =
        call_has(call, "runs") ? call_size(call, "runs") : usual_runs(solution, study->kind);
    call_settle_number(call, "runs", (double)options->runs);
    if (study->kind != STABILITY_BY_SEED) {
        const size_t affordable =
            procedure_affordable_rows(&solution->procedure, solution->features.matrix.columns);
        const bool may_choose = call_has(call, "rows") && affordable != SIZE_MAX;
        options->most_rows = may_choose ? call_size(call, "rows") : affordable;
        return STATUS_OK;
    }

    study->run_names = ARENA_ARRAY(call->arena, const char *, options->runs);
    for (size_t run = 0; study->run_names != NULL && run < options->runs; run++) {
        const double seed = (double)(options->seed + 1 + run);
        study->run_names[run] = arena_text(call->arena, number_exact(seed).text);
    }
    return arena_check(call->arena, call->error);
}

/* Cuts through one cloud repeat very well, so a figure means little without this beside it. */
static Status study_twin(Call *call, StabilityStudy *study, const Solution *solution,
                         StabilityOptions options) {
    const Procedure *procedure = &solution->procedure;
    if (study->kind == STABILITY_BY_METHOD || solution->features.holds == HOLDS_DISTANCES ||
        solution->features.matrix.columns > TWIN_MOST_COLUMNS) {
        return STATUS_OK;
    }
    const size_t rows =
        options.most_rows > 0
            ? options.most_rows
            : procedure_affordable_rows(procedure, solution->features.matrix.columns);
    options.runs =
        size_min(options.runs,
                 procedure_affordable_runs(procedure, solution->features.matrix.rows, TWIN_RUNS));

    SCRATCH(scratch);
    Solution twin;
    TRY(solution_twin(solution, rows, random_derive(options.seed, LIMIT_REPLICATES), scratch, &twin,
                      call->task));
    study->has_twin = true;
    if (twin.clusters < 2) {
        study->twin = (Stability){.mean_ari = (double)NAN, .worst_jaccard = (double)NAN};
        return STATUS_OK;
    }
    return stability_assess(&twin, &options, call->arena, &study->twin, call->task);
}

/* A row that stands for several observations gets the mean of theirs. */
static Status add_column(const StabilityStudy *study, Result *result, Error *error) {
    const Judged *judged = &study->judged;
    const size_t rows = result->space.sample.matrix.rows;
    SCRATCH(scratch);
    double *shares = ARENA_ARRAY(scratch, double, rows);
    double *counts = ARENA_ARRAY(scratch, double, rows);
    TRY(arena_check(scratch, error));

    for (size_t index = 0; index < judged->space.sample.matrix.rows; index++) {
        const size_t row = judged->repeats != NULL ? judged->repeats[index] : index;
        if (!isnan(study->real.row_stability[index])) {
            shares[row] += study->real.row_stability[index];
            counts[row]++;
        }
    }
    for (size_t row = 0; row < rows; row++) {
        shares[row] = counts[row] > 0 ? shares[row] / counts[row] : (double)NAN;
    }
    result_add_column(result, NULL, shares, 1);
    return STATUS_OK;
}

static Status study_clusters(Call *call) {
    StabilityStudy *study = ARENA_NEW(call->arena, StabilityStudy);
    TRY(arena_check(call->arena, call->error));
    TRY(judged_take(call, &study->judged));
    TRY(judged_repeat_rows(call, &study->judged));
    /* A column of the data has no method of its own to run again. */
    const bool needs_rivals = call_has(call, "method") || study->judged.result == NULL;
    if (needs_rivals && !call_given(call, "by")) {
        call_settle_text(call, "by", "method");
    }
    study->kind = (StabilityKind)call_choice(call, "by");
    if (study->kind != STABILITY_BY_SEED && study->kind != STABILITY_BY_METHOD) {
        call->facts.checks |= CHECK_RESAMPLING;
    }
    if (call_has(call, "method") && study->kind != STABILITY_BY_METHOD) {
        return FAIL(call->error, "method= goes with by=method. Change by=, or leave one out.");
    }

    Solution solution;
    TRY(solution_of_judged(call, &study->judged, &solution));
    if (solution.clusters == 0 || solution.features.matrix.rows < FEWEST_ROWS) {
        return FAIL(
            call->error, "Stability needs a cluster and at least %d rows, but %s has %s in %s.",
            FEWEST_ROWS, study->judged.name, text_count(call->arena, solution.clusters, "cluster"),
            text_count(call->arena, solution.features.matrix.rows, "row"));
    }

    StabilityOptions options;
    TRY(plan(call, study, &solution, &options));
    if (study->kind == STABILITY_BY_METHOD) {
        /* Every method reads the very coordinates that the clustering did. */
        solution.features = study->judged.space.sample;
        solution.procedure.reducer_count = 0;
    }
    TRY(stability_assess(&solution, &options, call->arena, &study->real, call->task));
    TRY(study_twin(call, study, &solution, options));

    Result *result;
    TRY(call_begin_result(call, judged_result_space(&study->judged), &result));
    judged_attach(&study->judged, result);
    TRY(add_column(study, result, call->error));
    RESULT_KEEP(result, StabilityStudy, study);
    result->plots = stability_plots;
    stability_report(call, study, &solution, &options);
    resampled_offer(call);
    return STATUS_OK;
}

static Status run(Call *call) {
    const Result *subject = resampled_find(call);
    return subject != NULL ? resampled_study(call, subject) : study_clusters(call);
}

const Command command_stability = {
    .name = "stability",
    .menu = MENU_JUDGE,
    .question = QUESTION_REAL,
    .topic = {.heading = "Stability"},
    .summary = "Whether the clusters come out again",
    .help = "Repeats the whole analysis with other seeds, 80% subsamples, bootstrap samples or "
            "other methods, and says how many rows change cluster. A cluster's Jaccard index is "
            "untrustworthy under .6, stable from .75 and highly stable from .85. Cuts through one "
            "cloud can be stable too, so the figures for group-free twin data are given beside. "
            "Of a factor, pca or mca result it gives the congruence of the loadings over bootstrap "
            "samples; of a network, intervals for the edges and the CS coefficient.",
    .example = "kmeans k=3; stability by=seed",
    .quicker = "lower runs= or rows=",
    .keys = "ari, moved, moved_share, jaccard, mean_ari, twin_ari, twin_jaccard, congruence, cs",
    .options =
        (const Option[]){
            {"by", OPTION_CHOICE, "What changes from run to run; for plain labels, the method",
             "bootstrap", .choices = CHOICES("seed", "subsample", "bootstrap", "method")},
            {"runs", OPTION_INTEGER,
             "How many runs, if not 10 seeds, 100 samples or 1,000 networks", .least = 1,
             .most = LIMIT_REPLICATES},
            {"method", OPTION_COMMAND, "The one method to try, with by=method"},
            {"rows", OPTION_INTEGER, "The most rows in a sample, if not what the method can afford",
             .least = 40, .most = LIMIT_ROWS, .folded = true},
            {"of", OPTION_GROUPS, "A result, or a column of labels"},
            OPTION_NOISE,
            OPTION_SEED,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_MISSING | TAKES_WEIGHTS,
    .only_refits = true,
    .run = run,
};
