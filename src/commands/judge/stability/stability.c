#include "base/limits.h"
#include "base/macros.h"
#include "base/random.h"
#include "base/text.h"
#include "learn/judge/twin.h"
#include "resampled.h"
#include "../solution.h"
#include "study.h"
#include "writeup/prose.h"

enum {
    USUAL_SEEDS = 10,
    USUAL_RESAMPLES = 100,
    FEWEST_SEEDS = 2,
    TWIN_RUNS = 20,
    FEWEST_ROWS = 4,
    RIVAL_ROWS = 40000, /* a tree takes time in the square of the rows */
    LINES_SHOWN = 20,
    INDICES_IN_WORDS = 4,
};

/* What by=method tries, each with the clustering's own k. */
static const char *const rivals[] = {"kmeans", "hclust", "gmm", "kmedoids"};

/* In the order of StabilityKind. */
static const char *const run_nouns[] = {"other seed", "80% subsample", "bootstrap sample",
                                        "other method"};

/* ---- Planning */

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

/* ---- Reporting */

static void report_runs(Call *call, const StabilityStudy *study) {
    const Stability *stability = &study->real;
    const size_t count = stability->run_count;
    double *values = ARENA_ARRAY(call->arena, double, 3 * count);
    if (values == NULL) {
        return;
    }
    const char *heading = study->kind == STABILITY_BY_SEED ? "seed" : "method";
    Grid *grid = report_grid(call->report, "runs", NULL);
    grid_caption(grid, "Agreement of each run with the original", NULL);
    grid_column(grid, study->run_names != NULL ? heading : "run", GRID_TEXT, 0);
    grid_column(grid, "clusters", GRID_COUNT, 0);
    grid_column(grid, "rows that moved", GRID_COUNT, 0);
    grid_column(grid, "share", GRID_PERCENT, 1);
    grid_column(grid, "ARI", GRID_BOUNDED, 2);
    grid_show_at_most(grid, LINES_SHOWN);
    if (study->run_names == NULL) {
        grid_hide(grid);
    }

    for (size_t index = 0; index < count; index++) {
        const StabilityRun *run = &stability->runs[index];
        const double cells[] = {(double)run->clusters, round(run->moved), run->moved / run->rows,
                                run->ari};
        grid_text(grid, study->run_names != NULL ? study->run_names[index]
                                                 : number_exact((double)index + 1).text);
        grid_numbers(grid, cells, COUNT_OF(cells));
        for (size_t list = 0; list < 3; list++) {
            values[list * count + index] = cells[list + 1];
        }
    }
    report_numbers(call->report, "moved", values, count);
    report_numbers(call->report, "moved_share", values + count, count);
    report_numbers(call->report, "ari", values + 2 * count, count);
}

static void report_clusters(Call *call, const StabilityStudy *study) {
    const Clustering *clustering = &study->judged.clustering;
    report_numbers(call->report, "jaccard", study->real.jaccard, clustering->clusters);

    Grid *grid = report_grid(call->report, "clusters", NULL);
    grid_caption(grid, "Stability of each cluster",
                 "The Jaccard index is a cluster's mean overlap with its best match in each run; "
                 ".75 or more "
                 "counts as stable.");
    grid_column(grid, "cluster", GRID_TEXT, 0);
    grid_column(grid, "rows", GRID_COUNT, 0);
    grid_column(grid, "Jaccard", GRID_BOUNDED, 2);
    grid_column(grid, "band", GRID_TEXT, 0);
    grid_column(grid, "runs lost", GRID_COUNT, 0);
    grid_show_at_most(grid, LINES_SHOWN);
    for (size_t label = 1; label <= clustering->clusters; label++) {
        grid_text(grid, judged_mention_group(call->arena, &study->judged, label,
                                             study->judged.group_names[label]));
        grid_number(grid, (double)clustering->sizes[label]);
        grid_number(grid, study->real.jaccard[label - 1]);
        grid_text(grid, stability_band(study->real.jaccard[label - 1]));
        grid_number(grid, (double)study->real.dissolved[label - 1]);
    }
}

static void report_twin(Call *call, const StabilityStudy *study) {
    const double ari = study->has_twin ? study->twin.mean_ari : (double)NAN;
    const char *beside = "Cuts through a single cloud can repeat just as well.";
    report_number(call->report, "twin_ari", ari);
    report_number(call->report, "twin_jaccard",
                  study->has_twin ? study->twin.worst_jaccard : (double)NAN);

    if (!isnan(ari)) {
        beside = arena_format(call->arena,
                              "Twin data with the same correlations and no groups get ARI %s and "
                              "a worst Jaccard of %s.",
                              number_bounded(ari, 2).text,
                              number_bounded(study->twin.worst_jaccard, 2).text);
        report_prose(call->report, PROSE_RESULTS,
                     "For comparison, simulated data with the same marginal distributions and "
                     "correlations but no groups gave a mean ARI of %s.",
                     number_bounded(ari, 2).text);
    } else if (study->has_twin) {
        beside = "Twin data with the same correlations and no groups gave under two clusters.";
    }
    report_say(call->report, "%s Repeating is not evidence of groups: verdict looks for a gap.",
               beside);
}

/* Such as "two of three clusters were untrustworthy (mean Jaccard index .55 and .36)". */
static const char *describe_worst(const StabilityStudy *study, Arena *arena) {
    const size_t clusters = study->judged.clustering.clusters;
    const char *band = stability_band(study->real.worst_jaccard);
    const char **indices = NULL;
    size_t count = 0;
    for (size_t cluster = 0; cluster < clusters; cluster++) {
        const double jaccard = study->real.jaccard[cluster];
        if (text_equal(stability_band(jaccard), band)) {
            ARENA_APPEND(arena, indices, count, arena_text(arena, number_bounded(jaccard, 2).text));
        }
    }
    return arena_format(
        arena, "%s of %s %s %s (mean Jaccard index %s)", prose_number(arena, count),
        prose_count(arena, clusters, "cluster"), count == 1 ? "was" : "were", band,
        count <= INDICES_IN_WORDS
            ? prose_list(arena, indices, count)
            : arena_format(arena, "down to %s", number_bounded(study->real.worst_jaccard, 2).text));
}

/* A summary quotes this sentence alone, so it carries its own limit. */
static void write_up_finding(Call *call, const StabilityStudy *study, const char *runs) {
    const double worst = study->real.worst_jaccard;
    const NumberText ari = number_bounded(study->real.mean_ari, 2);
    const char *groups = prose_capitalised(call->arena, judged_prose(call->arena, &study->judged));
    const char *verb = study->judged.result != NULL ? "was" : "were";
    if (worst >= STABILITY_STABLE) {
        report_prose(call->report, PROSE_RESULTS,
                     "%s %s stable over %s, with a mean ARI of %s and a lowest mean Jaccard index "
                     "of %s, though that alone is no evidence of distinct groups.",
                     groups, verb, runs, ari.text, number_bounded(worst, 2).text);
    } else {
        report_prose(call->report, PROSE_RESULTS, "%s %s %s over %s, with a mean ARI of %s: %s.",
                     groups, verb,
                     worst >= STABILITY_TRUSTED ? "of doubtful stability" : "unstable", runs,
                     ari.text, describe_worst(study, call->arena));
    }
}

static void report_study(Call *call, const StabilityStudy *study, const Solution *solution,
                         const StabilityOptions *options) {
    Report *report = call->report;
    const Stability *real = &study->real;
    const char *runs = text_count(call->arena, real->run_count, run_nouns[study->kind]);
    const NumberText ari = number_bounded(real->mean_ari, 2);
    const NumberText worst = number_bounded(real->worst_jaccard, 2);
    const bool thinned =
        options->most_rows == real->run_rows && real->run_rows < solution->features.matrix.rows;
    const char *each = thinned ? arena_format(call->arena, " of %s each",
                                              text_count(call->arena, real->run_rows, "row"))
                               : "";

    report_number(report, "mean_ari", real->mean_ari);
    report_say(report, "The worst cluster is %s (Jaccard %s).", stability_band(real->worst_jaccard),
               worst.text);
    report_say(report, "Over %s%s, the mean ARI with %s is %s.", runs, each, study->judged.mention,
               ari.text);
    const char *groups = judged_prose(call->arena, &study->judged);
    const char *counted = study->kind == STABILITY_BY_SUBSAMPLE
                              ? arena_format(call->arena, "%s of 80%% of the rows",
                                             prose_count(call->arena, real->run_count, "subsample"))
                              : prose_count(call->arena, real->run_count, run_nouns[study->kind]);
    report_prose(report, PROSE_ANALYSIS,
                 "The stability of %s was assessed by repeating the analysis with %s%s, starting "
                 "from seed %s.",
                 groups, counted, each, call_text(call, "seed"));
    report_prose(report, PROSE_ANALYSIS,
                 "Each repetition was compared with the original by the adjusted Rand index (ARI) "
                 "and by each cluster's Jaccard index (Hennig, 2007).");
    write_up_finding(call, study, counted);
    report_cite(report, HENNIG_2007);
    report_twin(call, study);
    report_runs(call, study);
    report_clusters(call, study);

    if (study->kind == STABILITY_BY_SEED && !solution->procedure.clusterer->uses_seed) {
        report_warn(report,
                    "%s uses no random numbers, so a seed cannot change it. Try "
                    "by=bootstrap.",
                    study->judged.result->verb);
    }
    if (solution->features.weights != NULL) {
        const char *words = "Rows counted by their weights, in each fit and in its agreement.";
        report_aside(report, "%s", words);
        report_prose(report, PROSE_ANALYSIS, "%s", words);
    }
    if (thinned) {
        report_aside(report, "Runs had fewer rows than the data, to save time, which understates "
                             "stability. rows= sets how many.");
    }
    report_aside(report, "The column %s says how often each row stayed in its cluster.",
                 call->result->name);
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
    report_study(call, study, &solution, &options);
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
            {"runs", OPTION_INTEGER, "How many runs, if not 10 seeds or 100 samples", .least = 1,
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
