/* The verdict in plain sentences. */
#include "base/macros.h"
#include "base/text.h"
#include "parts.h"
#include "session/space.h"
#include "writeup/prose.h"

enum {
    CLUSTERS_NAMED = 6,
    FEATURES_NAMED = 6,
    PLENTY_OF_ROWS = 300,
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
    [VERDICT_SLICES] =
        {"no gap found between these clusters. They behave like cuts through one cloud.",
         "describe the rows by scores (pca or factor) rather than by types. "
         "taxometric gives a second opinion on classes that overlap."},
    [VERDICT_SHAPE] = {"there is more here than correlation, but no gap between these clusters. "
                       "The cloud may be curved "
                       "or flat, or its groups may overlap.",
                       "look at the shape with pca or umap, and try taxometric. Do not report "
                       "these clusters as distinct groups."},
    [VERDICT_SCALE] = {"there is a gap, but the response scale alone could make it.",
                       "combine the items with score, or add finer measures, and cluster again."},
    [VERDICT_UNSTABLE] = {"the clusters do not repeat, and no gap was found between them.",
                          "try fewer clusters or other features, and do not interpret these."},
};

static const Advice advice_by_doubt[] = {
    [DOUBT_LITTLE_EVIDENCE] =
        {"no gap was found between these clusters, but one could not be ruled out.",
         "try fewer clusters, and do not call these distinct groups."},
    [DOUBT_MEMBERSHIP] =
        {"there are gaps, but they run through the clusters rather than between them.",
         "run discover, which puts its boundaries in the gaps."},
    [DOUBT_ALL_NOISE] = {"every row is noise, so there are no clusters to judge.",
                         "try a larger eps, or a smaller min_samples or min_cluster_size."},
    [DOUBT_ONE_CLUSTER] = {"there is only one cluster, so there is no gap to look for.",
                           "ask for two clusters or more, or run discover."},
    [DOUBT_TINY_CLUSTERS] =
        {"fewer than two clusters have the 5 rows that it takes to be judged.",
         "check with outliers whether those rows are just unusual, or run discover."},
    [DOUBT_MANY_CLUSTERS] = {"there are more than 100 clusters, too many to test pair by pair.",
                             "ask for fewer clusters, or filter to a part of the data."},
};

const char *verdict_joined_words(const Hearing *hearing, Arena *arena) {
    const Gaps *gaps = &hearing->verdict.gaps;
    BUFFER(words);
    const char *alone[GAP_MOST_CLUSTERS];
    size_t alone_count = 0;
    const char *separator = "";

    for (size_t set = 0; set < gaps->set_count; set++) {
        const char *members[GAP_MOST_CLUSTERS];
        size_t count = 0;
        for (size_t label = 1; label <= hearing->judged.clustering.clusters; label++) {
            if (gaps->sets[label] == set) {
                members[count++] = hearing->judged.group_names[label];
            }
        }
        if (count == 1) {
            alone[alone_count++] = members[0];
        } else if (count > 1) {
            buffer_format(words, "%s%s from %s", separator, members[0],
                          text_list(arena, members + 1, count - 1, "and", count));
            separator = "; ";
        }
    }
    if (alone_count > 0) {
        buffer_format(words, "; standing alone: %s",
                      text_list(arena, alone, alone_count, "and", alone_count));
    }
    return buffer_keep(words, arena);
}

const char *verdict_set_aside_words(const Hearing *hearing, Arena *arena) {
    const Judged *judged = &hearing->judged;
    const char *names[GAP_MOST_CLUSTERS];
    size_t count = 0;
    for (size_t label = 1; label <= judged->clustering.clusters; label++) {
        if (hearing->verdict.gaps.sets[label] == GAP_SET_ASIDE) {
            names[count++] =
                arena_format(arena, "%s (%s)", judged->group_names[label],
                             text_count(arena, judged->clustering.sizes[label], "row"));
        }
    }
    const char *noun = judged->result == NULL ? "" : count == 1 ? "cluster " : "clusters ";
    return count == 0 ? NULL
                      : arena_format(arena, "%s%s", noun,
                                     text_list(arena, names, count, "and", CLUSTERS_NAMED));
}

static Advice advice_on_copy(const char *category, Arena *arena) {
    return (Advice){
        arena_format(arena, "the clusters only copy the categories of %s.", category),
        arena_format(arena, "cluster without %s, to see whether the other features have groups.",
                     category),
    };
}

static Advice advice_on_categories(const State *state, const Features *features, Arena *arena) {
    const ColumnList columns = space_source_columns(state, features, arena);
    const char **texts = NULL;
    size_t count = 0;
    for (size_t index = 0, first = 0; index < columns.count;
         index++, first = sample_feature_end(&features->sample, first)) {
        if (sample_kind(&features->sample, first) == FEATURE_NOMINAL) {
            ARENA_APPEND(arena, texts, count, mention_column(arena, columns.columns[index]));
        }
    }
    if (count == 0 || count == columns.count) {
        return (Advice){"there is a gap, but the coding of the categories alone could make it.",
                        "run sweep lca, which sets classes against a dimension, or describe the "
                        "rows by mca."};
    }
    const char *names = text_list(arena, texts, count, "and", FEATURES_NAMED);
    return (Advice){
        arena_format(arena, "there is a gap, but the categories of %s alone could make it.", names),
        count == columns.count
            ? "categories always leave such gaps, so let sweep lca set classes against a dimension."
            : arena_format(arena,
                           "cluster without %s, to see whether the other features have groups.",
                           names),
    };
}

static Advice advice_for(const State *state, const Hearing *hearing, Arena *arena) {
    const Verdict *verdict = &hearing->verdict;
    const size_t sets = verdict->gaps.set_count;

    if (verdict->word == VERDICT_SCALE && hearing->copied != NULL) {
        return advice_on_copy(hearing->copied, arena);
    }
    if (verdict->word == VERDICT_SCALE && sample_has_nominal(&hearing->judged.space.sample)) {
        return advice_on_categories(state, hearing->judged.space.features, arena);
    }
    if (verdict->word == VERDICT_FEWER) {
        return (Advice){
            arena_format(arena,
                         "there is evidence for %zu groups, but not for %zu. Not shown apart: %s.",
                         sets, verdict->gaps.judged, verdict_joined_words(hearing, arena)),
            arena_format(arena,
                         "run discover, or cluster again into %zu groups and ask for that verdict.",
                         sets),
        };
    }
    Advice advice = verdict->word == VERDICT_UNDECIDED ? advice_by_doubt[verdict->doubt]
                                                       : advice_by_word[verdict->word];
    if (verdict->discovered > 1) {
        advice.next = "run discover.";
    } else if (verdict->doubt == DOUBT_LITTLE_EVIDENCE && verdict->gaps.rows < PLENTY_OF_ROWS) {
        advice.next = "collect more rows, and until then do not call these distinct groups.";
    } else if (hearing->judged.clustering.clusters == 2 &&
               (verdict->doubt == DOUBT_LITTLE_EVIDENCE || verdict->word == VERDICT_UNSTABLE)) {
        advice.next = "try other features, and do not call these distinct groups.";
    }
    return advice;
}

static void say_whether_it_repeats(Call *call, const Verdict *verdict) {
    const double jaccard = verdict->stability.worst_jaccard;
    const char *answer = jaccard >= STABILITY_STABLE    ? "Yes"
                         : !verdict->fully_resampled    ? "Not on a small part of the rows"
                         : jaccard >= STABILITY_TRUSTED ? "Only roughly"
                                                        : "No";
    report_say(
        call->report,
        "Does it repeat? %s: in %s of the rows, the least steady cluster had a mean Jaccard "
        "overlap of %s with its original (.75 counts as stable).%s",
        answer, text_count(call->arena, verdict->stability.run_count, "resample"),
        number_bounded(jaccard, 2).text,
        jaccard >= STABILITY_STABLE
            ? (verdict_claims_groups(verdict) ? "" : " But cuts through one cloud repeat too.")
        : verdict->word == VERDICT_SEPARATED
            ? " The gaps are there, but this method does not always find them."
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
    const char *margin = percent < 0.05 ? "about as tight as"
                                        : arena_format(call->arena, "%.1f%% %s than", percent,
                                                       excess->excess > 0 ? "tighter" : "looser");
    const char *caveat = "";
    if (!excess->beats && verdict_claims_groups(verdict)) {
        caveat = " Twins copy a column's peaks, so they can inherit real groups.";
    } else if (!excess->beats && percent >= 0.05 && excess->excess > 0) {
        caveat =
            excess->excess < EXCESS_FLOOR ? " It takes 5% to count." : " That could be chance.";
    }

    report_say(call->report,
               "Does it beat group-free data? %s: the %s %s in %s, which are made-up data with the "
               "same values "
               "and correlations but no added groups (%s).%s",
               excess->beats ? "Yes" : "No", subjects[excess->looseness], margin,
               text_count(call->arena, excess->twins, "twin"), prose_p(call->arena, excess->p),
               caveat);
}

double verdict_detectable_separation(const Hearing *hearing, const GapPair *pair) {
    const Gaps *gaps = &hearing->verdict.gaps;
    const size_t *sizes = hearing->judged.clustering.sizes;
    const double share = (double)gaps->rows / (double)hearing->judged.space.sample.matrix.rows;
    return pair->rule != GAP_CHANCE && pair->rule != GAP_SHALLOW
               ? (double)NAN
               : gap_detectable_separation(share * (double)sizes[pair->first],
                                           share * (double)sizes[pair->second], gaps->judged - 1);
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

/* For a pair without a gap. */
static void say_what_could_hide(Call *call, const Hearing *hearing, const GapPair *pair) {
    const Gaps *gaps = &hearing->verdict.gaps;
    const char *both = pair_words(hearing, pair, call->arena);
    const double separation = verdict_detectable_separation(hearing, pair);

    static const char *const causes[] = {
        [GAP_WAIST] = "it is only where other clusters push in between them",
        [GAP_BAND] = "the rows form a thin, winding band, whose bends make such dips",
        [GAP_COARSE] = "group-free twins on the same scales have such a dip too",
    };
    if (pair->rule >= GAP_WAIST) {
        report_say(call->report, "The dip between %s does not count: %s.", both,
                   causes[pair->rule]);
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
        if (!gap_is_found(pair) && (nearest == NULL || pair->valley < nearest->valley)) {
            nearest = pair;
        }
    }
    return nearest;
}

static const char *thinning_words(const GapPair *pair) {
    if (pair->middle >= pair->end) {
        return "do not thin out";
    }
    if (pair->valley > gap_limits.valley) {
        return "hardly thin out";
    }
    return pair->rule != GAP_CHANCE ? "thin out" : "thin out, but not clearly enough";
}

static void say_whether_there_is_a_gap(Call *call, const Hearing *hearing) {
    const Gaps *gaps = &hearing->verdict.gaps;
    const bool all = gaps->set_count == gaps->judged;
    const GapPair *pair = gaps_extreme_pair(gaps, all);
    const bool joined = gaps->set_count == 1 && gap_is_found(pair);
    const char *answer = all                                 ? "Yes"
                         : gaps->set_count > 1               ? "Only in places"
                         : gap_any_decided(gaps, GAP_COARSE) ? "Only one that the coding could make"
                         : joined                            ? "None that cuts a cluster off"
                                                             : "None found";
    const char *which = gaps->pair_count == 1 ? ""
                        : all                 ? ", the least clearly divided pair,"
                                              : ", the most clearly divided pair tested,";

    report_say(call->report, "Is there a gap? %s: between %s%s the rows %s (%s; %s).", answer,
               pair_words(hearing, pair, call->arena), which, thinning_words(pair),
               gaps_count_words(pair, call->arena), prose_p(call->arena, pair->p));
    if (joined) {
        report_say(call->report, "But other clusters link those two, with no gap on the way.");
    }
    const GapPair *missed = nearest_miss(gaps);
    if (missed != NULL && !all) {
        say_what_could_hide(call, hearing, missed);
    }
}

static void say_what_was_judged(Call *call, const Hearing *hearing) {
    const char *aside = verdict_set_aside_words(hearing, call->arena);
    if (hearing->verdict.close) {
        report_say(call->report,
                   "This is a close call: another sample could well get another word.");
    }
    if (aside != NULL) {
        report_say(call->report, "Set aside as too small to judge: %s.", aside);
    }
    if (hearing->map != NULL) {
        report_say(call->report,
                   "%s makes gaps of its own, so the clusters were judged among the features "
                   "behind the map.",
                   hearing->map);
    }
    if (hearing->copied != NULL && hearing->verdict.word != VERDICT_SCALE) {
        report_say(call->report, "The clusters follow the categories of %s.", hearing->copied);
    }
}

static void say_what_a_search_finds(Call *call, size_t groups) {
    if (groups > 1) {
        report_say(
            call->report,
            "But these data do have gaps: discover finds %zu groups, which these clusters miss.",
            groups);
    } else if (groups == 1) {
        report_say(call->report, "discover finds no groups in these data either.");
    }
}

void verdict_explain(Call *call, const Hearing *hearing) {
    const Verdict *verdict = &hearing->verdict;
    const Advice advice = advice_for(call->state, hearing, call->arena);
    report_say(call->report, "%s: %s", verdict_word(verdict->word), advice.finding);
    report_text(call->report, "reason", mention_plain(call->arena, advice.finding));

    if (!verdict_is_withheld(verdict)) {
        say_what_a_search_finds(call, verdict->discovered);
        say_what_was_judged(call, hearing);
        say_whether_there_is_a_gap(call, hearing);
    }
    if (verdict->refitted) {
        say_whether_it_repeats(call, verdict);
        say_whether_it_beats_twins(call, verdict);
    } else if (!verdict_is_withheld(verdict)) {
        report_say(call->report,
                   hearing->judged.result == NULL
                       ? "%s has no method to run again, so it was tested for gaps alone."
                       : "%s was tested for gaps alone. stability asks whether it repeats.",
                   hearing->judged.name);
    }
    class_comparison_report(call, &hearing->class_comparison, 0);
    if (verdict_is_about_level(hearing)) {
        report_say(call->report,
                   "The clusters differ mainly in level: ranking the rows on one overall score, "
                   "the first principal component, and cutting the list gives nearly the same "
                   "clusters (ARI %s, where 1 is identical).",
                   number_bounded(verdict->level_ari, 2).text);
    }
    const Contest *contest = class_comparison_contest(&hearing->class_comparison, 0);
    const bool overlap =
        contest != NULL && contest->winner == WINNER_CLASSES && !verdict_claims_groups(verdict);
    report_advise(call->report, "Next: %s",
                  overlap ? "treat them as classes that overlap, and trust a row's probabilities "
                            "rather than its label, as outcome and predictors do."
                          : advice.next);
}

bool verdict_follows_density(const Hearing *hearing) {
    return hearing->verdict.refitted &&
           result_partition(hearing->judged.result)->clusterer.shape == CLUSTER_CONNECTED;
}

const char *verdict_thinning_words(const Hearing *hearing, Arena *arena) {
    const Verdict *verdict = &hearing->verdict;
    const size_t resampled = verdict_follows_density(hearing) ? 0 : verdict->stability.run_rows;
    const size_t counted = verdict->gaps.rows + verdict->gaps.copies;
    const size_t used[] = {verdict->excess.rows, resampled,
                           counted < verdict->plain.sample.matrix.rows ? counted : 0};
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
