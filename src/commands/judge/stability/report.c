#include "study.h"

#include "../solution.h"
#include "base/macros.h"
#include "base/text.h"
#include "writeup/prose.h"

enum {
    LINES_SHOWN = 20,
    INDICES_IN_WORDS = 4,
};

/* In the order of StabilityKind. */
static const char *const run_nouns[] = {"other seed", "80% subsample", "bootstrap sample",
                                        "other method"};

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

void stability_report(Call *call, const StabilityStudy *study, const Solution *solution,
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
