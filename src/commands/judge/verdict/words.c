/* The verdict in plain sentences. */
#include "base/macros.h"
#include "base/text.h"
#include "parts.h"
#include "session/space.h"

enum {
    SETS_NAMED = 4,
    CLUSTERS_NAMED = 6,
    FEATURES_NAMED = 6,
};

typedef struct Advice {
    const char *finding;
    const char *next;
} Advice;

static const Advice advice_by_word[] = {
    [VERDICT_SEPARATED] = {"these are distinct groups in this sample.",
                           "use profile to see what sets them apart, and check that it is nothing "
                           "dull, such as a missing-value code or a site. Then test them on an "
                           "outcome, or apply them to a second sample."},
    [VERDICT_SLICES] = {"no gap found. The clusters behave like cuts through one cloud.",
                        "describe the rows by scores (pca or factor) rather than by types. "
                        "taxometric gives a second opinion on classes that overlap."},
    [VERDICT_SHAPE] = {"there is more here than correlation, but no gap. The cloud may be curved "
                       "or flat, or its groups may overlap.",
                       "look at the shape with pca or umap, and try taxometric. Do not report "
                       "these clusters as distinct groups."},
    [VERDICT_SCALE] = {"there is a gap, but the response scale alone could make it.",
                       "combine the items with score, or add finer measures, and cluster again."},
    [VERDICT_UNSTABLE] = {"the clusters do not repeat, and no gap was found.",
                          "try fewer clusters or other features, and do not interpret these."},
};

static const Advice advice_by_doubt[] = {
    [DOUBT_LITTLE_EVIDENCE] = {"no gap was found, but there is too little evidence to rule one "
                               "out.",
                               "collect more rows or try fewer clusters. For now, do not call "
                               "these clusters distinct groups."},
    [DOUBT_MEMBERSHIP] = {"there are gaps, but which rows belong to which cluster is unreliable.",
                          "use stability to see which rows move, and try another k or method."},
    [DOUBT_NEEDS_TWINS] = {"there is a gap, but a coarse response scale could make it, and only a "
                           "method can be tried on twins.",
                           "run kmeans with as many clusters, compare it with these labels, and "
                           "ask for its verdict."},
    [DOUBT_ALL_NOISE] = {"every row is noise, so there are no clusters to judge.",
                         "try a larger eps, or a smaller min_samples or min_cluster_size."},
    [DOUBT_ONE_CLUSTER] =
        {"there is only one cluster, so there is no gap to look for.",
         "ask for two clusters or more, or describe the rows by scores with pca."},
    [DOUBT_EMBEDDING] =
        {"these clusters were found on an embedding, and UMAP and t-SNE make gaps "
         "of their own.",
         "cluster the features themselves, or their pca, and ask for that verdict."},
    [DOUBT_TINY_CLUSTER] =
        {"a cluster is too small to judge.",
         "ask for fewer or larger clusters, or check with outliers whether those "
         "rows are just unusual."},
    [DOUBT_MANY_CLUSTERS] = {"there are more than 100 clusters, too many to test pair by pair.",
                             "ask for fewer clusters, or filter to a part of the data."},
    [DOUBT_MANY_FEATURES] = {"there are more than 1,000 features, too many to make twins of.",
                             "run pca, choose its scores with use, and cluster those."},
};

const GapPair *verdict_extreme_pair(const Gaps *gaps, bool fullest) {
    const GapPair *extreme = gaps->pairs;
    for (const GapPair *pair = gaps->pairs; pair < gaps->pairs + gaps->pair_count; pair++) {
        if (fullest ? pair->valley > extreme->valley : pair->valley < extreme->valley) {
            extreme = pair;
        }
    }
    return extreme;
}

const char *verdict_merging_words(const Hearing *hearing, Arena *arena) {
    const Gaps *gaps = &hearing->verdict.gaps;
    BUFFER(words);
    size_t named = 0;

    for (size_t set = 0; set < gaps->set_count && named <= SETS_NAMED; set++) {
        const char *members[GAP_MOST_CLUSTERS];
        size_t count = 0;
        for (size_t label = 1; label <= hearing->judged.clustering.clusters; label++) {
            if (gaps->sets[label] == set) {
                members[count++] = hearing->judged.group_names[label];
            }
        }
        if (count > 1 && named++ == SETS_NAMED) {
            buffer_add(words, "; and others");
        } else if (count > 1) {
            buffer_format(words, "%s%s with %s", named > 1 ? "; " : "", members[0],
                          text_list(arena, members + 1, count - 1, "and", CLUSTERS_NAMED));
        }
    }
    return buffer_keep(words, arena);
}

static Advice advice_on_categories(const State *state, const Features *features, Arena *arena) {
    const ColumnList columns = space_source_columns(state, features, arena);
    const char **texts = NULL;
    size_t count = 0;
    for (size_t index = 0; index < columns.count; index++) {
        if (columns.columns[index]->numbers == NULL) {
            ARENA_APPEND(arena, texts, count, mention_column(arena, columns.columns[index]));
        }
    }
    const char *names = text_list(arena, texts, count, "and", FEATURES_NAMED);
    return (Advice){
        arena_format(arena, "there is a gap, but the categories of %s alone could make it.", names),
        arena_format(arena, "cluster without %s, to see whether the other features have groups.",
                     names),
    };
}

static Advice advice_for(const State *state, const Hearing *hearing, Arena *arena) {
    const Verdict *verdict = &hearing->verdict;
    const size_t sets = verdict->gaps.set_count;

    if (verdict->word == VERDICT_SCALE && sample_has_nominal(&hearing->judged.space.sample)) {
        return advice_on_categories(state, hearing->judged.space.features, arena);
    }
    if (verdict->word == VERDICT_FEWER) {
        return (Advice){
            arena_format(
                arena, "there is evidence for %zu groups, but not for %zu. These merge: %s.", sets,
                hearing->judged.clustering.clusters, verdict_merging_words(hearing, arena)),
            arena_format(arena, "cluster again into %zu groups, and ask for that verdict.", sets),
        };
    }
    Advice advice = verdict->word == VERDICT_UNDECIDED ? advice_by_doubt[verdict->doubt]
                                                       : advice_by_word[verdict->word];
    if (verdict->doubt == DOUBT_TINY_CLUSTER) {
        advice.finding =
            arena_format(arena, "a cluster has only %s, and each needs %d to be judged.",
                         text_count(arena, verdict->smallest_cluster, "row"), VERDICT_FEWEST_ROWS);
    } else if (verdict->doubt == DOUBT_MEMBERSHIP && !verdict->refitted) {
        advice.next = "cluster the features, and compare the result with these labels.";
    }
    return advice;
}

static void say_whether_it_repeats(Call *call, const Verdict *verdict) {
    const double jaccard = verdict->stability.worst_jaccard;
    const char *answer = jaccard >= STABILITY_STABLE    ? "Yes"
                         : jaccard >= STABILITY_TRUSTED ? "Only roughly"
                                                        : "No";
    report_say(call->report,
               "Does it repeat? %s: in %s of the rows, the least steady cluster overlapped its "
               "original by %.0f%% (75%% counts as stable).%s",
               answer, text_count(call->arena, verdict->stability.run_count, "resample"),
               floor(100 * jaccard),
               jaccard >= STABILITY_STABLE && verdict->gaps.set_count == 1
                   ? " But cuts through one cloud repeat too."
                   : "");
}

static void say_whether_it_beats_twins(Call *call, const Verdict *verdict) {
    const Excess *excess = &verdict->excess;
    static const char *const subjects[] = {
        [LOOSENESS_WITHIN] = "clusters are",
        [LOOSENESS_LIKELIHOOD] = "mixture's fit is",
        [LOOSENESS_NEIGHBOURS] = "rows sit",
    };
    const double percent = 100 * fabs(excess->excess);
    const char *margin = percent < 0.5 ? "about as tight as"
                                       : arena_format(call->arena, "%.0f%% %s than", percent,
                                                      excess->excess > 0 ? "tighter" : "looser");
    const char *caveat = "";
    if (!excess->beats && verdict_claims_groups(verdict)) {
        caveat = " Twins copy a column's peaks, so they can inherit real groups.";
    } else if (!excess->beats && percent >= 0.5 && excess->excess > 0) {
        caveat =
            excess->excess < EXCESS_FLOOR ? " It takes 5% to count." : " That could be chance.";
    }

    report_say(call->report,
               "Does it beat group-free data? %s: the %s %s in %s, which are made-up data with the "
               "same values "
               "and correlations but no added groups (p = %s).%s",
               excess->beats ? "Yes" : "No", subjects[excess->looseness], margin,
               text_count(call->arena, excess->twins, "twin"), number_bounded(excess->p, 2).text,
               caveat);
}

double verdict_detectable_separation(const Hearing *hearing, const GapPair *pair) {
    const Gaps *gaps = &hearing->verdict.gaps;
    const size_t *sizes = hearing->judged.clustering.sizes;
    const double share = (double)gaps->rows / (double)hearing->judged.space.sample.matrix.rows;
    return gaps->route != GAP_AXIS || pair->bypassed
               ? (double)NAN
               : gap_detectable_separation(share * (double)sizes[pair->first],
                                           share * (double)sizes[pair->second], gaps->pair_count);
}

bool verdict_is_about_level(const Hearing *hearing) {
    const Verdict *verdict = &hearing->verdict;
    return verdict->gaps.set_count == 1 && verdict->level_ari >= VERDICT_LEVEL_ONLY &&
           hearing->judged.space.sample.matrix.columns > 1;
}

static const char *pair_words(const Hearing *hearing, const GapPair *pair, Arena *arena) {
    const Judged *judged = &hearing->judged;
    return arena_format(arena, "%s%s and %s", judged->result != NULL ? "clusters " : "",
                        judged->group_names[pair->first], judged->group_names[pair->second]);
}

static const char *count_words(const Gaps *gaps, const GapPair *pair, Arena *arena) {
    const char *middle = text_count(arena, (size_t)pair->middle, "row");
    const NumberText end = number_grouped((size_t)pair->end);
    if (pair->in_moat) {
        return arena_format(arena,
                            "%s in the space that runs between them, against %s in as much "
                            "space along the sparser one",
                            middle, end.text);
    }
    return arena_format(arena,
                        "%s in the emptiest stretch%s, against %s in an equal stretch at "
                        "the centre of the sparser one",
                        middle, gaps->route == GAP_PATH ? " of the densest path" : "", end.text);
}

/* For a pair without a gap. */
static void say_what_could_hide(Call *call, const Hearing *hearing, const GapPair *pair) {
    const Gaps *gaps = &hearing->verdict.gaps;
    const char *both = pair_words(hearing, pair, call->arena);
    const double separation = verdict_detectable_separation(hearing, pair);

    if (pair->bypassed) {
        report_say(call->report, "The dip between %s is no gap: %s.", both,
                   gaps->route == GAP_AXIS ? "the rows bend around it in an unbroken band"
                                           : "as many rows lie between, only more spread out");
    } else if (!isnan(separation) && gaps->set_count > 1) {
        report_say(call->report,
                   "No gap was found between %s. They could still be groups that overlap: with "
                   "these rows, they would need to be about %.1f standard deviations apart to "
                   "show one.",
                   both, separation);
    } else if (!isnan(separation)) {
        report_say(call->report,
                   "This does not prove a continuum: with these rows, groups would need to be "
                   "about %.1f standard deviations apart to show a gap.",
                   separation);
    }
}

/* Of the pairs without a gap, the one that came nearest to having one, or NULL. */
static const GapPair *nearest_miss(const Gaps *gaps) {
    const GapPair *nearest = NULL;
    for (const GapPair *pair = gaps->pairs; pair < gaps->pairs + gaps->pair_count; pair++) {
        if (!pair->separated && (nearest == NULL || pair->valley < nearest->valley)) {
            nearest = pair;
        }
    }
    return nearest;
}

static const char *thinning_words(const GapPair *pair) {
    if (pair->middle >= pair->end) {
        return "do not thin out";
    }
    if (pair->valley > GAP_VALLEY) {
        return "hardly thin out";
    }
    return pair->separated || pair->bypassed ? "thin out" : "thin out, but not clearly enough";
}

static void say_whether_there_is_a_gap(Call *call, const Hearing *hearing) {
    const Gaps *gaps = &hearing->verdict.gaps;
    const bool all = gaps->set_count == hearing->judged.clustering.clusters;
    const GapPair *pair = verdict_extreme_pair(gaps, all);
    const bool joined = gaps->set_count == 1 && pair->separated;
    const char *answer = all                   ? "Yes"
                         : gaps->set_count > 1 ? "Only in places"
                         : joined              ? "None that cuts a cluster off"
                                               : "None found";
    const char *which = gaps->pair_count == 1 ? ""
                        : all                 ? ", the least clearly divided pair,"
                                              : ", the most clearly divided pair,";

    report_say(call->report,
               "Is there a gap? %s: between %s%s the rows %s (%s). The test was repeated on %d "
               "random splits of the rows, and %zu found a %s.",
               answer, pair_words(hearing, pair, call->arena), which, thinning_words(pair),
               count_words(gaps, pair, call->arena), GAP_SPLITS, pair->agreeing,
               pair->bypassed ? "dip" : "gap");
    if (joined) {
        report_say(call->report, "But other clusters link those two, with no gap on the way.");
    }
    const GapPair *missed = nearest_miss(gaps);
    if (missed != NULL && !all) {
        say_what_could_hide(call, hearing, missed);
    }
}

void verdict_explain(Call *call, const Hearing *hearing) {
    const Verdict *verdict = &hearing->verdict;
    const Advice advice = advice_for(call->state, hearing, call->arena);
    report_say(call->report, "%s: %s", verdict_word(verdict->word), advice.finding);
    report_text(call->report, "reason", mention_plain(call->arena, advice.finding));

    if (verdict->refitted) {
        say_whether_it_repeats(call, verdict);
        say_whether_it_beats_twins(call, verdict);
    } else if (!verdict_is_withheld(verdict)) {
        report_say(call->report,
                   "%s has no method to run again, so it was not resampled or tried on twins. Its "
                   "least tidy group overlaps its own side of the data by %.0f%% (75%% is needed).",
                   hearing->judged.name, floor(100 * verdict->gaps.recovery));
    }
    if (!verdict_is_withheld(verdict)) {
        say_whether_there_is_a_gap(call, hearing);
    }
    if (verdict_is_about_level(hearing)) {
        report_say(call->report,
                   "The clusters differ mainly in level: ranking the rows on one overall score, "
                   "the first principal component, and cutting the list gives nearly the same "
                   "clusters (ARI %s, where 1 is identical).",
                   number_bounded(verdict->level_ari, 2).text);
    }
    report_say(call->report, "Next: %s", advice.next);
}

bool verdict_follows_density(const Hearing *hearing) {
    return hearing->verdict.refitted &&
           result_partition(hearing->judged.result)->clusterer.shape == CLUSTER_CONNECTED;
}

const char *verdict_thinning_words(const Hearing *hearing, Arena *arena) {
    const Verdict *verdict = &hearing->verdict;
    const size_t resampled = verdict_follows_density(hearing) ? 0 : verdict->stability.run_rows;
    const size_t used[] = {verdict->excess.rows, resampled, verdict->gaps.rows};
    const char *const uses[] = {"each twin", "each resample", "the gap test"};
    const char *parts[COUNT_OF(used)];
    size_t count = 0;

    for (size_t index = 0; index < COUNT_OF(used); index++) {
        if (used[index] > 0 && used[index] < hearing->judged.space.sample.matrix.rows) {
            parts[count++] =
                arena_format(arena, "%s for %s", number_grouped(used[index]).text, uses[index]);
        }
    }
    return count > 0 ? text_list(arena, parts, count, "and", count) : NULL;
}
