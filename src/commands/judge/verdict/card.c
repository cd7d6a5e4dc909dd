/* The verdict at a glance. */
#include "base/text.h"
#include "parts.h"
#include "writeup/prose.h"

typedef struct Banner {
    Reply reply;
    const char *title;
    const char *detail;
    const char *next;
} Banner;

static const Banner banners[] = {
    [VERDICT_SLICES] = {REPLY_NO, "NO GAP FOUND", "like slices of one cloud", "pca"},
    [VERDICT_SHAPE] = {REPLY_NO, "NO GAP FOUND", "a curved or flat shape, or groups that overlap",
                       "umap"},
    [VERDICT_SCALE] = {REPLY_NO, "NO EVIDENCE OF GROUPS", "the scale alone could make the gap"},
    [VERDICT_UNSTABLE] = {REPLY_NO, "UNSTABLE", "the clusters do not repeat, and have no gap"},
    [VERDICT_UNDECIDED] = {REPLY_PARTLY, "UNDECIDED"},
};

static const Banner doubts[] = {
    [DOUBT_LITTLE_EVIDENCE] = {.detail = "no gap was found, but one is not ruled out"},
    [DOUBT_MEMBERSHIP] = {.detail = "the gaps run through the clusters", .next = "discover"},
    [DOUBT_ALL_NOISE] = {.detail = "every row is noise"},
    [DOUBT_ONE_CLUSTER] = {.detail = "there is only one cluster", .next = "discover"},
    [DOUBT_TINY_CLUSTERS] = {.detail = "the clusters are too small to judge", .next = "outliers"},
    [DOUBT_MANY_CLUSTERS] = {.detail = "there are too many clusters to test"},
};

/* NULL for a result's clusters, which go by their numbers. */
static const char *const *short_names(const Hearing *hearing) {
    return hearing->judged.result == NULL ? hearing->judged.group_names : NULL;
}

/* "1 and 3 are not shown apart", or a count where that would be long. */
static const char *joined_words(const Hearing *hearing, Arena *arena) {
    const Gaps *gaps = &hearing->verdict.gaps;
    if (gaps->judged - gaps->set_count > 1) {
        return "some are not shown apart";
    }
    const GapPair *pair = gaps->pairs;
    while (pair + 1 < gaps->pairs + gaps->pair_count &&
           gaps->sets[pair->first] != gaps->sets[pair->second]) {
        pair++;
    }
    return arena_format(arena, "%s and %s are not shown apart",
                        gaps_short_name(short_names(hearing), pair->first, arena),
                        gaps_short_name(short_names(hearing), pair->second, arena));
}

static bool was_given_k(const Call *call, const Hearing *hearing) {
    const Result *result = hearing->judged.result;
    const Command *maker = result != NULL ? command_find(call->language, result->verb) : NULL;
    return maker != NULL && command_option(maker, "k") != NULL;
}

static Banner banner_for(const Call *call, const Hearing *hearing) {
    const Verdict *verdict = &hearing->verdict;
    const size_t sets = verdict->gaps.set_count;
    Arena *arena = call->arena;
    if (verdict->word == VERDICT_SEPARATED) {
        return (Banner){REPLY_YES, arena_format(arena, "%zu DISTINCT GROUPS", sets),
                        "separated by gaps", "profile"};
    }
    if (verdict->word == VERDICT_FEWER) {
        return (Banner){
            REPLY_PARTLY, arena_format(arena, "%zu GROUPS, NOT %zu", sets, verdict->gaps.judged),
            joined_words(hearing, arena),
            was_given_k(call, hearing) ? arena_format(arena, "k=%zu", sets) : "discover"};
    }

    Banner banner = banners[verdict->word];
    if (verdict->word == VERDICT_UNDECIDED) {
        banner.detail = doubts[verdict->doubt].detail;
        banner.next = doubts[verdict->doubt].next;
    } else if (verdict->word == VERDICT_SCALE && hearing->copied != NULL) {
        banner.detail =
            arena_format(arena, "the clusters copy %s", mention_plain(arena, hearing->copied));
    }
    if (verdict->discovered > 1) {
        banner.detail = arena_format(arena, "but the data have %zu groups that these miss",
                                     verdict->discovered);
        banner.next = "discover";
    }
    return banner;
}

static void add_repeats(Card *card, const Verdict *verdict, Arena *arena) {
    const double jaccard = verdict->stability.worst_jaccard;
    const Reply reply = jaccard >= STABILITY_STABLE                                 ? REPLY_YES
                        : jaccard >= STABILITY_TRUSTED || !verdict->fully_resampled ? REPLY_PARTLY
                                                                                    : REPLY_NO;
    card_add_line(card, reply, "repeats",
                  arena_format(arena, "the least steady cluster comes back with %.0f%% overlap",
                               100 * jaccard));
}

static void add_twins(Card *card, const Excess *excess, Arena *arena) {
    const double percent = 100 * fabs(excess->excess);
    const char *margin = percent < 0.5
                             ? "about as tight as"
                             : arena_format(arena, "%s%.0f%% %s than",
                                            !excess->beats && excess->excess > 0 ? "only " : "",
                                            percent, excess->excess > 0 ? "tighter" : "looser");
    card_add_line(
        card, excess->beats ? REPLY_YES : REPLY_NO, "beats twins",
        arena_format(arena, "%s group-free data (%s)", margin, prose_p(arena, excess->p)));
}

static void add_class_comparison(Card *card, const ClassComparison *comparison, Arena *arena) {
    static const struct {
        Reply reply;
        const char *manner;
    } by_winner[] = {[WINNER_NEITHER] = {REPLY_PARTLY, "not clearly better or worse"},
                     [WINNER_CLASSES] = {REPLY_YES, "better"},
                     [WINNER_DIMENSION] = {REPLY_NO, "worse"}};
    const Contest *contest = class_comparison_contest(comparison, 0);
    if (contest != NULL) {
        const Dimensions *dimensions = &comparison->dimensions;
        card_add_line(
            card, by_winner[contest->winner].reply, "classes",
            arena_format(arena, "predict %s than %s", by_winner[contest->winner].manner,
                         class_comparison_rival_words(dimensions, dimensions->best, arena)));
    }
}

static void add_questions(Card *card, const Hearing *hearing, Arena *arena) {
    const Verdict *verdict = &hearing->verdict;
    if (verdict->refitted) {
        add_repeats(card, verdict, arena);
        add_twins(card, &verdict->excess, arena);
    } else {
        card_add_line(card, REPLY_NONE, "repeats", "not tested");
        card_add_line(card, REPLY_NONE, "beats twins", "not tested");
    }
    gaps_add_to_card(card, &verdict->gaps, short_names(hearing), arena);
    add_class_comparison(card, &hearing->class_comparison, arena);
}

void verdict_report_card(Call *call, const Hearing *hearing) {
    const Verdict *verdict = &hearing->verdict;
    const Banner banner = banner_for(call, hearing);
    const bool tested = !verdict_is_withheld(verdict);
    const size_t aside = tested ? hearing->judged.clustering.clusters - verdict->gaps.judged : 0;
    Card card = {
        .reply = banner.reply,
        .title = verdict->close ? arena_format(call->arena, "%s (close call)", banner.title)
                                : banner.title,
        .detail = aside > 0 ? arena_format(call->arena, "%s; %s set aside", banner.detail,
                                           text_count(call->arena, aside, "cluster"))
                            : banner.detail,
        .next = banner.next,
        .next_is_less = verdict->word == VERDICT_FEWER && was_given_k(call, hearing),
    };
    if (tested) {
        add_questions(&card, hearing, call->arena);
    }
    report_card(call->report, &card);
}
