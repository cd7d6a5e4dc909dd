#include "learn/judge/discover.h"
#include "../judge/gaps.h"
#include "../judge/solution.h"
#include "base/text.h"
#include "commands/clustering.h"
#include "distances.h"
#include "learn/reduce/horn.h"
#include "writeup/prose.h"

/* As `parallel` has them by default, so that it gives the same number. */
static const HornOptions usual_horn = {.runs = 100, .share = 0.95, .seed = 42};

static Status draw_gaps(const PlotRequest *request, Figure *figure) {
    const Result *result = request->result;
    const PlotGroups groups = scatter_clusters(request->state, result, figure->arena);
    TRY(arena_check(figure->arena, &request->task->error));
    return gaps_draw(&RESULT_DETAIL(result, Discovery)->gaps, &groups, result->name, figure,
                     &request->task->error);
}

static const PlotKind plots_of_groups[] = {{"gap", draw_gaps, &gaps_legend},
                                           {"scatter", clustering_draw_scatter},
                                           CLUSTERING_JUDGING_PLOTS,
                                           {0}};
static const PlotKind plots_of_none[] = {{"scatter", clustering_draw_scatter}, {0}};

static const char *source_words(const Discovery *discovery, Arena *arena) {
    const char *names[DISCOVER_SOURCES];
    size_t count = 0;
    for (size_t source = 0; source < DISCOVER_SOURCES; source++) {
        if (discovery->used[source]) {
            names[count++] = discover_source_name((DiscoverSource)source);
        }
    }
    return prose_list(arena, names, count);
}

static void describe_search(Call *call, const Space *space, const Discovery *discovery) {
    const bool thinned =
        discovery->rows + discovery->gaps.copies < discovery->plain.sample.matrix.rows;
    report_prose(
        call->report, PROSE_ANALYSIS,
        "Groups were sought in %s with no method or number given. K-means, Ward's method, "
        "single linkage, HDBSCAN, Gaussian mixtures and a search for valleys proposed %s%s, "
        "each tested for gaps at a level at least %.0f times stricter than usual, and the "
        "search was repeated within every confirmed group.",
        prose_space(call->arena, space), prose_count(call->arena, discovery->tried, "clustering"),
        thinned ? arena_format(call->arena, " of %s rows drawn at random",
                               number_grouped(discovery->rows).text)
                : "",
        gap_limits.discovery_toll);
    gaps_write_up(call, &discovery->gaps, discovery->coarse);
    gaps_describe_rows(call, &space->sample, &discovery->plain);
    if (thinned) {
        report_aside(
            call->report,
            "The search was made on %s rows drawn at random, so a very rare group could be missed.",
            number_grouped(discovery->rows).text);
    }
}

static void report_card_of_groups(Call *call, const Space *space, const Discovery *discovery) {
    const Clustering *clustering = &discovery->clustering;
    Arena *arena = call->arena;
    Card card = {
        .reply = REPLY_YES,
        .title = arena_format(arena, "%zu GROUPS FOUND%s", clustering->clusters,
                              discovery->gaps.close ? " (close call)" : ""),
        .detail = "with a gap at every boundary",
        .next = "profile",
    };
    gaps_add_to_card(&card, &discovery->gaps, NULL, arena);
    card_add_line(
        &card, REPLY_NONE, "sizes",
        arena_format(arena, "groups%s", clustering_size_words(*clustering, &space->sample, arena)));
    card_add_line(&card, REPLY_NONE, "search",
                  arena_format(arena, "the finest grouping from %s",
                               text_count(arena, discovery->tried, "clustering")));
    report_card(call->report, &card);
}

static Card card_of_none(const Discovery *discovery, Arena *arena) {
    Card card = {.reply = REPLY_NO,
                 .title = "NO GROUPS FOUND",
                 .detail = "though groups that overlap would leave no gap"};
    card_add_line(
        &card, REPLY_NO, "gaps",
        arena_format(arena, "none in %s%s", text_count(arena, discovery->tried, "clustering"),
                     discovery->only_coarse ? ", beyond those that the coding makes" : ""));
    return card;
}

static void report_groups(Call *call, const Discovery *discovery) {
    const Gaps *gaps = &discovery->gaps;
    const GapPair *pair = gaps_extreme_pair(gaps, true);
    const char *counts = gaps_count_words(pair, call->arena);
    const char *sources = source_words(discovery, call->arena);
    report_say(call->report,
               "Of %s, the boundaries came from %s. Between groups %zu and %zu%s the count is %s.",
               text_count(call->arena, discovery->tried, "clustering"), sources, pair->first,
               pair->second, gaps->pair_count > 1 ? ", the least clearly divided," : "", counts);
    report_prose(
        call->report, PROSE_RESULTS,
        "Every boundary was a confirmed gap. Between Clusters %zu and %zu%s the count was %s. "
        "A gap may reflect how the sample was drawn or coded, and does not show that the "
        "groups are natural kinds.",
        pair->first, pair->second, gaps->pair_count > 1 ? ", the least clearly divided pair," : "",
        counts);
    if (gaps->close) {
        report_say(call->report,
                   "One boundary is a close call, which another sample may not repeat.");
    }

    const char **names = ARENA_ARRAY(call->arena, const char *, discovery->clustering.clusters + 1);
    for (size_t label = 1; names != NULL && label <= discovery->clustering.clusters; label++) {
        names[label] = arena_format(call->arena, "%zu", label);
    }
    clustering_report_sizes(call, &discovery->clustering, NULL, 0);
    if (names != NULL) {
        gaps_report(call, gaps, names);
    }
    report_advise(call->report,
                  "Next: use profile to see what sets them apart, and check that it is "
                  "nothing dull, such as a missing-value code or a site.");
}

static bool holds_only_categories(const Sample *sample) {
    bool only = sample->columns != NULL;
    for (size_t column = 0; only && column < sample->matrix.columns; column++) {
        only = sample->columns[column].kind == FEATURE_NOMINAL;
    }
    return only;
}

static Status report_none(Call *call, const Space *space, const Discovery *discovery, Card *card) {
    const Matrix *rows = &discovery->plain.sample.matrix;
    report_say(call->report,
               "None of %s had a gap%s. Groups that overlap leave none, so this does not prove a "
               "continuum.",
               text_count(call->arena, discovery->tried, "clustering"),
               discovery->only_coarse
                   ? " beyond those that the categories or the response scale make"
                   : "");
    report_prose(call->report, PROSE_RESULTS,
                 "No gap was confirmed at the stricter level of the search, so it found no "
                 "distinct groups. This does not prove a "
                 "continuum, as groups that overlap leave no gap.");
    if (holds_only_categories(&space->sample)) {
        card_add_line(card, REPLY_NONE, "classes",
                      "not tested: for types behind answers, run sweep lca");
        report_advise(call->report, "Next: sweep lca, which sets classes against a dimension.");
    }
    if (rows->columns < 2 || space->on != NULL || space->sample.holds == HOLDS_DISTANCES ||
        sample_has_nominal(&space->sample)) {
        return STATUS_OK;
    }

    SCRATCH(scratch);
    Horn horn;
    TRY(horn_analyse(SAMPLE_OF(*rows), usual_horn, scratch, &horn, call->task));
    double share = 0;
    for (size_t component = 0; component < horn.components; component++) {
        share += horn.observed[component] / (double)rows->columns;
    }
    report_count(call->report, "components", horn.components);
    if (horn.components == 0) {
        card_add_line(card, REPLY_NO, "scores", "the features go together no more than in noise");
        report_say(call->report, "Nor do the features go together more than in noise: parallel "
                                 "analysis keeps no component.");
        return STATUS_OK;
    }
    report_say(
        call->report,
        "Without groups, scores are the simpler description: parallel analysis keeps %s, with "
        "%.1f%% of the variance.",
        text_count(call->arena, horn.components, "component"), 100 * share);
    card_add_line(card, REPLY_YES, "scores",
                  arena_format(call->arena, "%.0f%% of the variance lies in %s", 100 * share,
                               text_count(call->arena, horn.components, "component")));
    card->next = arena_format(call->arena, "pca n=%zu", horn.components);
    report_advise(
        call->report,
        "Next: pca n=%zu, or factor. taxometric gives a second opinion on classes that overlap.",
        horn.components);
    return STATUS_OK;
}

static Status check_space(Call *call, const Space *space) {
    const Result *map = solution_map_behind(call->state, space);
    if (map != NULL) {
        return FAIL(call->error,
                    "%s makes gaps of its own, so groups cannot be sought in %s. Run discover on "
                    "the features, or on their pca.",
                    map->topic.method, map->name);
    }
    const double rows = sample_effective_size(&space->sample);
    if (space->sample.weights != NULL && rows < 2 * (double)gap_limits.fewest_rows) {
        return FAIL(call->error,
                    "Two groups need at least %zu rows, and with these weights the rows are worth "
                    "%.0f. Trim the largest weights, or do without them.",
                    2 * gap_limits.fewest_rows, floor(rows));
    }
    if (rows < 2 * (double)gap_limits.fewest_rows) {
        return FAIL(call->error,
                    "Two groups need at least %zu rows, and there are %zu. Keep more rows, or use "
                    "features with fewer missing values.",
                    2 * gap_limits.fewest_rows, space->sample.matrix.rows);
    }
    return STATUS_OK;
}

static Status run(Call *call) {
    Space space;
    TRY(call_space(call, &space));
    TRY(check_space(call, &space));
    Discovery *discovery = ARENA_NEW(call->arena, Discovery);
    TRY(arena_check(call->arena, call->error));
    Solution origin = {0};
    TRY(solution_trace(call, &space, &origin));
    TRY(discover_groups(&space.sample, &origin, call->arena, discovery, call->task));

    const size_t groups = discovery->clustering.clusters;
    report_count(call->report, "groups", groups);
    if (groups > 1) {
        report_say(call->report, "Found %zu groups, with a confirmed gap at every boundary.",
                   groups);
    } else {
        report_say(call->report, "No groups found.");
    }

    Result *result;
    TRY(clustering_keep(call, &space, discovery->clustering, discover_clusterer(), &result));
    RESULT_KEEP(result, Discovery, discovery);
    result->plots = groups > 1 ? plots_of_groups : plots_of_none;
    result->as.partition.is_confirmed = groups > 1;
    TRY(distances_keep_model(result, NULL, NULL, call->error));
    if (groups > 1) {
        report_card_of_groups(call, &space, discovery);
        report_groups(call, discovery);
    } else {
        Card card = card_of_none(discovery, call->arena);
        TRY(report_none(call, &space, discovery, &card));
        report_card(call->report, &card);
    }
    describe_search(call, &space, discovery);
    return arena_check(call->arena, call->error);
}

const Command command_discover = {
    .name = "discover",
    .menu = MENU_CLUSTER,
    .question = QUESTION_ANY_GROUPS,
    .topic = {.heading = "Search for groups", .method = "gap search"},
    .summary = "Are there any groups, and how many?",
    .help =
        "Takes no method and no k. It tries the usual methods and a search for valleys, and "
        "returns the finest grouping in which every boundary is a confirmed gap; or it says that "
        "it found none, and how many components describe the data. The gap test is asterism's "
        "own, and has not been peer reviewed.",
    .example = "discover",
    .quicker = "pca, then on=pca",
    .keys = "groups, clusters, sizes, noise, components",
    .options = (const Option[]){OPTION_ON, OPTION_AS, {0}},
    .checks = CHECK_GAPS,
    .takes = TAKES_MISSING | TAKES_WEIGHTS | TAKES_DISTANCES | TAKES_NOMINAL,
    .run = run,
    .model = &nearest_neighbour_model_type,
};
