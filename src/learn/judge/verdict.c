#include "learn/judge/verdict.h"

#include "base/macros.h"
#include "base/random.h"
#include "base/sort.h"
#include "centres.h"
#include "learn/reduce/pca.h"

#include <math.h>

enum {
    USUAL_TWINS = 99,
    USUAL_BOOTSTRAPS = 100,
    /* The gap test fits only ten halves, so it can afford more rows than the other tests. */
    GAP_ROWS_FACTOR = 4,
    NEIGHBOUR_ROWS = 2000,
};

typedef enum Stream {
    STREAM_GAPS,
    STREAM_TWINS,
    STREAM_BOOTSTRAPS,
} Stream;

VerdictOptions verdict_defaults(uint64_t seed) {
    return (VerdictOptions){.twins = USUAL_TWINS, .bootstraps = USUAL_BOOTSTRAPS, .seed = seed};
}

const char *verdict_word(VerdictWord word) {
    static const char *const words[] = {
        [VERDICT_SEPARATED] = "separated", [VERDICT_FEWER] = "fewer",
        [VERDICT_SLICES] = "slices",       [VERDICT_SHAPE] = "shape",
        [VERDICT_SCALE] = "scale",         [VERDICT_UNSTABLE] = "unstable",
        [VERDICT_UNDECIDED] = "undecided",
    };
    return words[word];
}

static Status find_smallest(const Solution *solution, size_t *smallest, Error *error) {
    SCRATCH(scratch);
    size_t *sizes = ARENA_ARRAY(scratch, size_t, solution->clusters + 1);
    TRY(arena_check(scratch, error));

    for (size_t row = 0; row < solution->features.matrix.rows; row++) {
        sizes[solution->labels[row]]++;
    }
    *smallest = solution->features.matrix.rows;
    for (size_t label = 1; label <= solution->clusters; label++) {
        *smallest = size_min(*smallest, sizes[label]);
    }
    return STATUS_OK;
}

static Doubt reason_to_withhold(const Solution *solution, size_t smallest) {
    if (solution->clusters < 2) {
        return solution->clusters == 0 ? DOUBT_ALL_NOISE : DOUBT_ONE_CLUSTER;
    }
    if (procedure_distorts(&solution->procedure)) {
        return DOUBT_EMBEDDING;
    }
    if (smallest < VERDICT_FEWEST_ROWS) {
        return DOUBT_TINY_CLUSTER;
    }
    if (solution->clusters > GAP_MOST_CLUSTERS) {
        return DOUBT_MANY_CLUSTERS;
    }
    return solution->features.matrix.columns > TWIN_MOST_COLUMNS ? DOUBT_MANY_FEATURES : DOUBT_NONE;
}

static size_t rows_in_a_refit(const Solution *solution, const VerdictOptions *options) {
    const size_t affordable =
        procedure_affordable_rows(&solution->procedure, solution->features.matrix.columns);
    const bool may_choose = options->most_rows > 0 && affordable != SIZE_MAX;
    return size_min(solution->features.matrix.rows, may_choose ? options->most_rows : affordable);
}

/* Labels of unknown origin may be of any shape. If straight boundaries cannot tell them apart,
 * paths are tried too. */
static Status find_gaps(const Solution *solution, const VerdictOptions *options, Arena *arena,
                        Verdict *verdict, Task *task) {
    const Clusterer *clusterer = solution->procedure.clusterer;
    const bool connected = clusterer != NULL && clusterer->shape == CLUSTER_CONNECTED;
    const size_t rows = GAP_ROWS_FACTOR * rows_in_a_refit(solution, options);
    const uint64_t seed = random_derive(options->seed, STREAM_GAPS);

    TRY(gap_assess(solution, &verdict->discreteness, connected ? GAP_PATH : GAP_AXIS, rows, seed,
                   arena, &verdict->gaps, task));
    if (clusterer == NULL && verdict->gaps.recovery < STABILITY_HIGH) {
        Gaps paths;
        TRY(gap_assess(solution, &verdict->discreteness, GAP_PATH, rows, seed, arena, &paths,
                       task));
        if (paths.recovery >= STABILITY_HIGH) {
            verdict->gaps = paths;
        }
    }
    return STATUS_OK;
}

static Status face_twins(const Solution *solution, const VerdictOptions *options, Arena *arena,
                         Verdict *verdict, Task *task) {
    size_t rows = rows_in_a_refit(solution, options);
    if (solution->procedure.clusterer->shape == CLUSTER_CONNECTED) {
        rows = options->most_rows > 0 ? options->most_rows : NEIGHBOUR_ROWS;
    }
    return excess_assess(solution, &verdict->discreteness, options->twins, rows,
                         random_derive(options->seed, STREAM_TWINS), arena, &verdict->excess, task);
}

static Status bootstrap(const Solution *solution, const VerdictOptions *options, Arena *arena,
                        Verdict *verdict, Task *task) {
    /* To a method that follows density, a bootstrap's repeated rows look like peaks. Any
     * thinning also breaks a long band into pieces, which casts no doubt on a gap beside it. */
    const bool connected = solution->procedure.clusterer->shape == CLUSTER_CONNECTED;
    const StabilityOptions plan = {
        .kind = connected ? STABILITY_BY_SUBSAMPLE : STABILITY_BY_BOOTSTRAP,
        .runs = options->bootstraps,
        .joins_pieces = connected && verdict->gaps.set_count == solution->clusters,
        .most_rows = rows_in_a_refit(solution, options),
        .seed = random_derive(options->seed, STREAM_BOOTSTRAPS),
    };
    return stability_assess(solution, &plan, arena, &verdict->stability, task);
}

/* Cuts the first component into slices as large as the clusters, in the order of their means. */
static Status compare_with_slices(const Solution *solution, double *ari, Task *task) {
    const size_t rows = solution->features.matrix.rows;
    SCRATCH(scratch);
    uint32_t *row_order = ARENA_ARRAY(scratch, uint32_t, rows);
    uint32_t *cluster_order = ARENA_ARRAY(scratch, uint32_t, solution->clusters);
    int32_t *slices = ARENA_ARRAY(scratch, int32_t, rows);
    TRY(arena_check(scratch, &task->error));

    Matrix scores;
    Centres centres;
    TRY(pca_scores(&solution->features.matrix, 1, scratch, &scores, NULL, task));
    TRY(centres_find(&scores, solution->labels, solution->clusters, scratch, &centres,
                     &task->error));
    TRY(sort_order(scores.values, rows, row_order, &task->error));
    TRY(sort_order(centres.means.values + 1, solution->clusters, cluster_order, &task->error));

    for (size_t rank = 0, slice = 0; rank < rows; rank++) {
        if (solution->labels[row_order[rank]] != 0) {
            const size_t label = cluster_order[slice] + 1;
            slices[row_order[rank]] = (int32_t)label;
            slice += --centres.sizes[label] == 0;
        }
    }

    CrossTable table;
    TRY(cross_table_build(solution->labels, slices, rows, solution->clusters, solution->clusters,
                          scratch, &table, &task->error));
    *ari = agreement_ari(&table);
    return STATUS_OK;
}

static bool rules_out_every_gap(const Gaps *gaps) {
    for (size_t pair = 0; pair < gaps->pair_count; pair++) {
        if (gaps->pairs[pair].lowest <= GAP_VALLEY) {
            return false;
        }
    }
    return true;
}

static VerdictWord undecided(Verdict *verdict, Doubt doubt) {
    verdict->doubt = doubt;
    return VERDICT_UNDECIDED;
}

static VerdictWord decide_with_gaps(Verdict *verdict, size_t clusters) {
    /* Twins inherit a column's two peaks, so in data that are not coarse they get no veto. */
    if (verdict->discreteness.coarse && !verdict->excess.beats) {
        return verdict->refitted ? VERDICT_SCALE : undecided(verdict, DOUBT_NEEDS_TWINS);
    }
    if (verdict->gaps.set_count < clusters) {
        return VERDICT_FEWER;
    }
    const double membership =
        verdict->refitted ? verdict->stability.worst_jaccard : verdict->gaps.recovery;
    return membership >= STABILITY_STABLE ? VERDICT_SEPARATED
                                          : undecided(verdict, DOUBT_MEMBERSHIP);
}

static VerdictWord decide_without_gaps(Verdict *verdict) {
    if (verdict->excess.beats) {
        return VERDICT_SHAPE;
    }
    if (verdict->refitted && verdict->stability.worst_jaccard < STABILITY_TRUSTED) {
        return VERDICT_UNSTABLE;
    }
    return rules_out_every_gap(&verdict->gaps) ? VERDICT_SLICES
                                               : undecided(verdict, DOUBT_LITTLE_EVIDENCE);
}

Status verdict_reach(const Solution *solution, const VerdictOptions *options, Arena *arena,
                     Verdict *verdict, Task *task) {
    *verdict = (Verdict){.word = VERDICT_UNDECIDED, .level_ari = (double)NAN};
    TRY(find_smallest(solution, &verdict->smallest_cluster, &task->error));
    verdict->doubt = reason_to_withhold(solution, verdict->smallest_cluster);
    if (verdict_is_withheld(verdict)) {
        return STATUS_OK;
    }

    TRY(discreteness_measure(&solution->features, arena, &verdict->discreteness, task));
    TRY(find_gaps(solution, options, arena, verdict, task));
    const size_t sets = verdict->gaps.set_count;
    const bool in_full = !options->claim_only;
    if (sets == 1 && !in_full) {
        return STATUS_OK;
    }

    verdict->refitted = solution->procedure.clusterer != NULL;
    if (verdict->refitted && (in_full || verdict->discreteness.coarse)) {
        TRY(face_twins(solution, options, arena, verdict, task));
    }
    const bool vetoed = verdict->discreteness.coarse && !verdict->excess.beats;
    if (verdict->refitted && (in_full || (sets == solution->clusters && !vetoed))) {
        TRY(bootstrap(solution, options, arena, verdict, task));
    }
    if (in_full) {
        TRY(compare_with_slices(solution, &verdict->level_ari, task));
    }

    verdict->word =
        sets > 1 ? decide_with_gaps(verdict, solution->clusters) : decide_without_gaps(verdict);
    return STATUS_OK;
}
