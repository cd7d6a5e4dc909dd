/* Where refits are dear there are fewer twins and resamples, unless those leave a close call.
 * The methods that follow density keep every row, and so get the fewest resamples, and small
 * twins. */
#include "learn/judge/verdict.h"

#include "base/macros.h"
#include "base/random.h"
#include "learn/cluster/lca.h"
#include "learn/judge/discover.h"
#include "learn/judge/draw.h"
#include "learn/reduce/pca.h"
#include "likeness.h"

#include <math.h>

enum {
    NEIGHBOUR_ROWS = 2000,
    NARROW_COMPONENTS = 100,
    FEWEST_REFIT_ROWS = 1000,
    FEWEST_BOOTSTRAPS = VERDICT_FEWEST_TWINS + 1,
    FEWEST_FULL_SUBSAMPLES = 5, /* for a method that needs all the rows of a large table */
};

/* In cells: up to which a method can afford all the usual refits, and the most that a refit gets.
 */
typedef struct Budget {
    size_t cheap;
    size_t most;
} Budget;

static const Budget budgets[] = {
    [REFIT_QUICK] = {60000, 120000}, [REFIT_MODERATE] = {8000, 50000}, [REFIT_SLOW] = {4000, 8000}};

/* An excess or a Jaccard index this near its threshold could fall on either side. */
static const double close_excess = 0.01;
static const double close_jaccard = 0.03;

typedef enum Stream {
    STREAM_TWINS = 1,
    STREAM_BOOTSTRAPS,
} Stream;

const char *verdict_word(VerdictWord word) {
    static const char *const words[] = {
        [VERDICT_SEPARATED] = "separated", [VERDICT_FEWER] = "fewer",
        [VERDICT_SLICES] = "slices",       [VERDICT_SHAPE] = "shape",
        [VERDICT_SCALE] = "scale",         [VERDICT_UNSTABLE] = "unstable",
        [VERDICT_UNDECIDED] = "undecided",
    };
    return words[word];
}

static bool has_shape(const Solution *solution, ClusterShape shape) {
    const Clusterer *clusterer = solution->procedure.clusterer;
    return clusterer != NULL && clusterer->shape == shape;
}

/* A search for groups confirmed its own gaps, and is too dear to run on every twin. Distances have
 * no twins. */
static bool can_refit(const Solution *solution) {
    return solution->procedure.clusterer != NULL && !has_shape(solution, CLUSTER_ANY) &&
           solution->features.holds == HOLDS_ROWS;
}

static size_t rows_in_a_refit(const Solution *solution, size_t most_rows) {
    const Matrix *features = &solution->features.matrix;
    if (has_shape(solution, CLUSTER_CONNECTED)) {
        return features->rows;
    }
    const size_t cells = budgets[solution->procedure.clusterer->cost].most;
    const size_t usual = size_max(cells / features->columns, FEWEST_REFIT_ROWS);
    return size_min(features->rows, most_rows > 0 ? most_rows : usual);
}

VerdictOptions verdict_defaults(const Solution *solution, size_t most_rows, uint64_t seed) {
    size_t runs = VERDICT_USUAL_BOOTSTRAPS;
    if (!can_refit(solution)) {
        return (VerdictOptions){runs - 1, runs, most_rows, seed};
    }
    /* A mixture's covariances make each cell dearer in a wider table. */
    const size_t columns = solution->features.matrix.columns;
    const size_t cells = solution->features.matrix.rows * columns *
                         (has_shape(solution, CLUSTER_MIXTURE) ? columns : 1);
    const size_t affordable =
        size_min(runs, runs * budgets[solution->procedure.clusterer->cost].cheap / cells);
    runs = size_max(affordable, FEWEST_BOOTSTRAPS);

    if (has_shape(solution, CLUSTER_CONNECTED)) {
        return (VerdictOptions){runs - 1, size_max(affordable, FEWEST_FULL_SUBSAMPLES), most_rows,
                                seed};
    }
    return (VerdictOptions){runs - 1, runs, most_rows, seed,
                            .may_go_on = runs < VERDICT_USUAL_BOOTSTRAPS};
}

Status verdict_narrow(Solution *solution, Arena *arena, Task *task) {
    Sample *features = &solution->features;
    if (features->matrix.columns <= TWIN_MOST_COLUMNS || features->holds == HOLDS_DISTANCES) {
        return STATUS_OK;
    }
    PlainRows plain;
    Matrix reduced;
    TRY(plain_rows_draw(features, arena, &plain, task));
    features->matrix = plain.filled;
    features->has_missing = false;
    TRY(procedure_reduce(&solution->procedure, features, 0, arena, &reduced, task));
    features->matrix = reduced;
    features->columns = NULL;

    /* Components are no categories, so latent classes cannot be fitted to them again. */
    const Clusterer *clusterer = solution->procedure.clusterer;
    const bool refits = clusterer != NULL && !lca_is_method_of(clusterer);
    solution->procedure = (Procedure){.scale = SCALE_NONE, .clusterer = refits ? clusterer : NULL};
    if (reduced.columns <= TWIN_MOST_COLUMNS) {
        return STATUS_OK;
    }
    return pca_scores(&reduced, size_min(NARROW_COMPONENTS, reduced.rows), arena, &features->matrix,
                      NULL, task);
}

static Status face_twins(const Solution *solution, const VerdictOptions *options, Arena *arena,
                         Verdict *verdict, Task *task) {
    size_t rows = rows_in_a_refit(solution, options->most_rows);
    if (has_shape(solution, CLUSTER_CONNECTED)) {
        rows = options->most_rows > 0 ? options->most_rows : NEIGHBOUR_ROWS;
    }
    return excess_assess(solution, &verdict->discreteness, options->twins, rows,
                         random_derive(options->seed, STREAM_TWINS), arena, &verdict->excess, task);
}

static Status bootstrap(const Solution *solution, const VerdictOptions *options, Arena *arena,
                        Verdict *verdict, Task *task) {
    /* To a method that follows density, a bootstrap's repeated rows look like peaks. Any
     * thinning also breaks a long band into pieces, which casts no doubt on a gap beside it. */
    const bool connected = has_shape(solution, CLUSTER_CONNECTED);
    const StabilityOptions plan = {
        .kind = connected ? STABILITY_BY_SUBSAMPLE : STABILITY_BY_BOOTSTRAP,
        .runs = options->bootstraps,
        .joins_pieces = connected && verdict->gaps.set_count == verdict->gaps.judged,
        .most_rows = rows_in_a_refit(solution, options->most_rows),
        .seed = random_derive(options->seed, STREAM_BOOTSTRAPS),
    };
    Stability *stability = &verdict->stability;
    TRY(stability_assess(solution, &plan, arena, stability, task));

    verdict->fully_resampled = 2 * stability->run_rows >= solution->features.matrix.rows;
    stability->worst_jaccard = (double)NAN;
    for (size_t label = 1; label <= solution->clusters; label++) {
        if (verdict->gaps.sets[label] != GAP_SET_ASIDE) {
            stability->worst_jaccard =
                fmin(stability->worst_jaccard, stability->jaccard[label - 1]);
        }
    }
    return STATUS_OK;
}

static Status search_for_groups(const Solution *solution, Verdict *verdict, Task *task) {
    SCRATCH(scratch);
    Discovery discovery;
    TRY(discover_groups(&solution->features, NULL, scratch, &discovery, task));
    verdict->discovered = discovery.clustering.clusters;
    return STATUS_OK;
}

static VerdictWord undecided(Verdict *verdict, Doubt doubt) {
    verdict->doubt = doubt;
    return VERDICT_UNDECIDED;
}

static bool is_from_the_scale(const Verdict *verdict) {
    return verdict->copied != VERDICT_NO_COPY || gap_any_decided(&verdict->gaps, GAP_COARSE);
}

static VerdictWord decide_with_gaps(Verdict *verdict) {
    const Gaps *gaps = &verdict->gaps;
    if (gaps->set_count < gaps->judged) {
        return VERDICT_FEWER;
    }
    return gap_cuts_a_cluster(gaps) ? undecided(verdict, DOUBT_MEMBERSHIP) : VERDICT_SEPARATED;
}

static VerdictWord decide_without_gaps(Verdict *verdict, size_t clusters) {
    if (is_from_the_scale(verdict)) {
        return VERDICT_SCALE;
    }
    if (verdict->excess.beats || gap_any_decided(&verdict->gaps, GAP_BAND)) {
        return VERDICT_SHAPE;
    }
    if (verdict->fully_resampled && verdict->stability.worst_jaccard < STABILITY_TRUSTED) {
        return VERDICT_UNSTABLE;
    }
    return gap_is_ruled_out(&verdict->gaps, clusters) ? VERDICT_SLICES
                                                      : undecided(verdict, DOUBT_LITTLE_EVIDENCE);
}

/* Whether other twins or resamples could change the word. */
static bool are_refits_close(const Verdict *verdict) {
    const Excess *excess = &verdict->excess;
    if (!verdict->refitted || verdict->gaps.set_count > 1 || is_from_the_scale(verdict) ||
        gap_any_decided(&verdict->gaps, GAP_BAND)) {
        return false;
    }
    const bool may_beat =
        excess->p <= 2 * EXCESS_LEVEL && excess->excess > EXCESS_FLOOR - close_excess;
    const bool surely_beats = excess->tighter == 0 && excess->excess > EXCESS_FLOOR + close_excess;
    return !surely_beats &&
           (may_beat || (verdict->fully_resampled && fabs(verdict->stability.worst_jaccard -
                                                          STABILITY_TRUSTED) < close_jaccard));
}

static Status refit(const Solution *solution, const VerdictOptions *options, Arena *arena,
                    Verdict *verdict, Task *task) {
    VerdictOptions plan = *options;
    verdict->refitted = true;
    TRY(face_twins(solution, &plan, arena, verdict, task));
    TRY(bootstrap(solution, &plan, arena, verdict, task));

    if (plan.may_go_on && are_refits_close(verdict)) {
        plan.twins = VERDICT_USUAL_BOOTSTRAPS - 1;
        plan.bootstraps = VERDICT_USUAL_BOOTSTRAPS;
        TRY(face_twins(solution, &plan, arena, verdict, task));
        TRY(bootstrap(solution, &plan, arena, verdict, task));
    }
    verdict->close |= are_refits_close(verdict);
    return STATUS_OK;
}

static Status find_missing(const Solution *solution, const VerdictOptions *options, Arena *arena,
                           Verdict *verdict, Task *task) {
    if (solution->clusters < 2 || solution->clusters > GAP_MOST_CLUSTERS) {
        verdict->doubt = solution->clusters == 0   ? DOUBT_ALL_NOISE
                         : solution->clusters == 1 ? DOUBT_ONE_CLUSTER
                                                   : DOUBT_MANY_CLUSTERS;
        return STATUS_OK;
    }
    const GapOptions test = {.by_density = has_shape(solution, CLUSTER_CONNECTED),
                             .without = options->without};
    TRY(discreteness_measure(&solution->features, arena, &verdict->discreteness, task));
    TRY(gap_assess(solution, &verdict->discreteness, &test, arena, &verdict->gaps, task));
    verdict->close = verdict->gaps.close;
    verdict->doubt = verdict->gaps.judged < 2 ? DOUBT_TINY_CLUSTERS : DOUBT_NONE;
    return STATUS_OK;
}

static Status make_plain(const Solution *solution, Arena *arena, PlainRows *rows, Solution *plain,
                         Task *task) {
    TRY(plain_rows_draw(&solution->features, arena, rows, task));
    *plain = *solution;
    plain->features = rows->sample;
    if (rows->rows != NULL) {
        plain->labels = draw_labels(arena, solution->labels, rows->rows, rows->sample.matrix.rows);
    }
    return arena_check(arena, &task->error);
}

Status verdict_reach(const Solution *solution, const VerdictOptions *options, Arena *arena,
                     Verdict *verdict, Task *task) {
    *verdict = (Verdict){VERDICT_UNDECIDED, .copied = VERDICT_NO_COPY, .level_ari = (double)NAN};
    Solution plain;
    TRY(make_plain(solution, arena, &verdict->plain, &plain, task));
    TRY(find_missing(&plain, options, arena, verdict, task));
    if (verdict_is_withheld(verdict)) {
        return STATUS_OK;
    }

    if (!options->claim_only) {
        TRY(likeness_to_category(&plain, &verdict->discreteness, &verdict->copied, task));
    }
    /* Categories lie apart by their coding, so a gap between them shows nothing. */
    const bool by_coding = verdict->copied != VERDICT_NO_COPY &&
                           sample_kind(&plain.features, verdict->copied) == FEATURE_NOMINAL;
    const bool has_gaps = verdict->gaps.set_count > 1;

    if (!options->claim_only) {
        task_announce(task, has_gaps && !by_coding ? "Gap found" : "No gap found");
        TRY(likeness_to_slices(&plain, &verdict->level_ari, task));
        if (can_refit(solution)) {
            TRY(refit(solution, options, arena, verdict, task));
        }
        if (!has_gaps) {
            TRY(search_for_groups(&plain, verdict, task));
        }
    }

    verdict->word = has_gaps && !by_coding ? decide_with_gaps(verdict)
                                           : decide_without_gaps(verdict, solution->clusters);
    return STATUS_OK;
}
