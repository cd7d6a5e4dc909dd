/* The verdict as a paper reports it: the tests, their numbers, and what they cannot show. */
#include "writeup/prose.h"
#include "../solution.h"
#include "base/text.h"
#include "parts.h"

static void describe_refits(Call *call, const Hearing *hearing, const char *groups) {
    static const char *const measures[] = {
        [LOOSENESS_WITHIN] = "spread within clusters",
        [LOOSENESS_LIKELIHOOD] = "likelihood",
        [LOOSENESS_NEIGHBOURS] = "distance between near neighbours",
    };
    const Verdict *verdict = &hearing->verdict;
    report_prose(call->report, PROSE_ANALYSIS,
                 "The analysis behind %s was also repeated, with seed %s, on %s%s (Hennig, 2007), "
                 "and its %s was "
                 "compared with that of %s, which had the same marginal distributions and "
                 "correlations but no added groups (cf. Ruscio & Wang, 2023).",
                 groups, call_text(call, "seed"),
                 text_count(call->arena, verdict->stability.run_count,
                            verdict_follows_density(hearing) ? "subsample" : "bootstrap sample"),
                 verdict_follows_density(hearing) ? " of 80% of the rows" : "",
                 measures[verdict->excess.looseness],
                 text_count(call->arena, verdict->excess.twins, "simulated data set"));
    report_cite(call->report, HENNIG_2007);
    report_cite(call->report, RUSCIO_2023);
}

static void describe_tests(Call *call, const Hearing *hearing, const char *groups) {
    const Verdict *verdict = &hearing->verdict;
    const char *thinning = verdict_thinning_words(hearing, call->arena);
    report_prose(
        call->report, PROSE_ANALYSIS,
        "Whether %s reflected distinct groups was judged by the gaps between them%s.", groups,
        hearing->map != NULL
            ? arena_format(call->arena, ", in the features behind the %s map", hearing->map)
            : "");
    gaps_write_up(call, &verdict->gaps, verdict->discreteness.coarse);
    if (verdict->refitted) {
        describe_refits(call, hearing, groups);
    }
    if (thinning != NULL) {
        report_prose(
            call->report, PROSE_ANALYSIS,
            "These tests used random samples of the rows, a twin being a simulated data set: %s.",
            thinning);
    }
}

static const char *conclusion(const Hearing *hearing, const char *reason, Arena *arena) {
    const Verdict *verdict = &hearing->verdict;
    switch (verdict->word) {
    case VERDICT_SEPARATED:
        return "gaps separated the clusters, so they were distinct groups in this sample.";
    case VERDICT_FEWER:
        return arena_format(arena,
                            "there was evidence for %s rather than %s (not shown apart: %s).",
                            prose_count(arena, verdict->gaps.set_count, "distinct group"),
                            prose_count(arena, verdict->gaps.judged, "cluster"),
                            verdict_joined_words(hearing, arena));
    case VERDICT_SLICES:
        return "no gap was found between the clusters, which behaved like cuts through one "
               "continuous cloud "
               "rather than distinct groups.";
    case VERDICT_SHAPE:
        return "the data had more structure than their correlations explain, but no gap, so the "
               "clusters were not shown to be distinct groups.";
    case VERDICT_SCALE:
        if (hearing->copied != NULL) {
            return arena_format(arena, "the clusters only copied the categories of %s.",
                                hearing->copied);
        }
        return sample_has_nominal(&hearing->judged.space.sample)
                   ? "there was a gap, but the categorical features alone could have made it."
                   : "there was a gap, but the response scale alone could have made it.";
    case VERDICT_UNSTABLE:
        return "the clusters did not recur under resampling, and no gap was found.";
    default:
        return reason;
    }
}

static void give_refits(Call *call, const Verdict *verdict) {
    const Excess *excess = &verdict->excess;
    report_prose(call->report, PROSE_RESULTS,
                 "Under resampling, the least stable cluster had a mean Jaccard index of %s, where "
                 "%s counts as stable. The fit was %.1f%% %s than in the group-free data (%s), "
                 "which %s as beating them.",
                 number_bounded(verdict->stability.worst_jaccard, 2).text,
                 number_bounded(STABILITY_STABLE, 2).text, 100 * fabs(excess->excess),
                 excess->excess > 0 ? "tighter" : "looser", prose_p(call->arena, excess->p),
                 excess->beats ? "counted" : "did not count");
}

static void give_gap(Call *call, const Hearing *hearing, const GapPair *pair, bool all) {
    static const char *const excuses[] = {
        [GAP_WAIST] = ", but only where other clusters lay between them",
        [GAP_BAND] = ", but the bends of a thin band could have made that dip",
        [GAP_COARSE] = ", but the group-free data had such a dip too",
    };
    const Gaps *gaps = &hearing->verdict.gaps;
    const Judged *judged = &hearing->judged;
    const char *which =
        all ? ", the least clearly divided pair" : ", the most clearly divided pair tested";
    report_prose(call->report, PROSE_RESULTS,
                 "Between %s%s, the count was %s (smoothed ratio = %s, %s)%s.",
                 judged->result != NULL
                     ? arena_format(call->arena, "Clusters %zu and %zu", pair->first, pair->second)
                     : arena_format(call->arena, "%s and %s", judged->group_names[pair->first],
                                    judged->group_names[pair->second]),
                 gaps->pair_count > 1 ? which : "", gaps_count_words(pair, call->arena),
                 number_fixed(pair->valley, 2).text, prose_p(call->arena, pair->p),
                 excuses[pair->rule] != NULL ? excuses[pair->rule] : "");
}

static void give_circumstances(Call *call, const Hearing *hearing) {
    const Verdict *verdict = &hearing->verdict;
    const char *aside = verdict_set_aside_words(hearing, call->arena);
    if (verdict->close) {
        report_prose(call->report, PROSE_RESULTS, "This verdict was a close call.");
    }
    if (aside != NULL) {
        report_prose(
            call->report, PROSE_RESULTS, "Too small to be judged, and so set aside, %s %s.",
            verdict->gaps.judged + 1 == hearing->judged.clustering.clusters ? "was" : "were",
            aside);
    }
    if (verdict->discovered > 1) {
        report_prose(call->report, PROSE_RESULTS,
                     "A search with no method or number given did find %s with gaps between them, "
                     "which these clusters missed.",
                     prose_count(call->arena, verdict->discovered, "group"));
    }
}

static void give_limits(Call *call, const Hearing *hearing, const GapPair *pair) {
    const Verdict *verdict = &hearing->verdict;
    const double separation = verdict_detectable_separation(hearing, pair);
    if (verdict_claims_groups(verdict)) {
        report_prose(call->report, PROSE_RESULTS,
                     "A gap holds for these rows and features only. It may reflect how the sample "
                     "was drawn or coded, and does not show that the groups are natural kinds.");
    } else if (verdict->gaps.set_count == 1 && !isnan(separation)) {
        report_prose(call->report, PROSE_RESULTS,
                     "This does not prove a continuum: at this sample size, two normal groups "
                     "would have to lie about %.1f standard deviations apart for the test to have "
                     "80%% power, so groups that overlap more could be missed.",
                     separation);
    } else if (verdict->gaps.set_count == 1) {
        report_prose(call->report, PROSE_RESULTS,
                     "This does not prove a continuum, as groups that overlap leave no gap.");
    }
}

void verdict_write_up(Call *call, const Hearing *hearing) {
    const Verdict *verdict = &hearing->verdict;
    const char *groups = judged_prose(call->arena, &hearing->judged);
    const char *reason =
        value_find(call->report->values, call->report->value_count, "reason")->text;
    if (verdict_is_withheld(verdict)) {
        report_prose(call->report, PROSE_RESULTS,
                     "The verdict on %s was \"undecided\", as no test could be made: %s", groups,
                     reason);
        return;
    }
    describe_tests(call, hearing, groups);
    report_prose(call->report, PROSE_RESULTS, "The verdict on %s was \"%s\": %s", groups,
                 verdict_word(verdict->word), conclusion(hearing, reason, call->arena));
    give_circumstances(call, hearing);

    const bool all = verdict->gaps.set_count == verdict->gaps.judged;
    const GapPair *pair = gaps_extreme_pair(&verdict->gaps, all);
    give_gap(call, hearing, pair, all);
    if (verdict->refitted) {
        give_refits(call, verdict);
    }
    if (verdict_is_about_level(hearing)) {
        report_prose(call->report, PROSE_RESULTS,
                     "Simply cutting the first principal component gave nearly the same division "
                     "(adjusted Rand index = %s).",
                     number_bounded(verdict->level_ari, 2).text);
    }
    give_limits(call, hearing, pair);
}
