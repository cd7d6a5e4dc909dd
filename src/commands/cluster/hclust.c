#include "learn/cluster/hclust.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/number_bounds.h"
#include "base/text.h"
#include "commands/scatter.h"
#include "distances.h"
#include "plot/charts.h"
#include "session/space.h"
#include "writeup/prose.h"

enum {
    HEIGHTS_REPORTED = 20,
    MOST_NAMED_LEAVES = 2000,
};

typedef struct HclustDetail {
    HclustOptions options;
    Dendrogram tree;
    double cut;
} HclustDetail;

static const char *const linkage_words[] = {
    [LINKAGE_WARD] = "Ward's linkage (ward.D2)",
    [LINKAGE_AVERAGE] = "average linkage",
    [LINKAGE_COMPLETE] = "complete linkage",
    [LINKAGE_SINGLE] = "single linkage",
};

static Status make_clusterer(Call *call, const Space *space, Clusterer *clusterer) {
    HclustOptions options = {0};
    TRY(call_metric(call, space, &options.metric));
    const Metric chosen = space_chosen_metric(space, options.metric);
    if (!call_given(call, "linkage") && (chosen == METRIC_GOWER || chosen == METRIC_JACCARD)) {
        call_settle_text(call, "linkage", "average");
    }
    options.linkage = (Linkage)call_choice(call, "linkage");
    TRY(hclust_check(&options, call->error));

    if (call_has(call, "height")) {
        options.height = call_number(call, "height");
    } else {
        options.k = call_size(call, "k");
        TRY(clustering_require_distinct(call, space, options.k));
    }
    const HclustOptions *kept = ARENA_COPY(call->arena, HclustOptions, &options, 1);
    TRY(arena_check(call->arena, call->error));
    *clusterer = hclust_clusterer(kept);
    return STATUS_OK;
}

/* The height of the merge that leaves `clusters`, or 0 if the rows are no more than that. */
static double height_leaving(const Dendrogram *tree, size_t clusters) {
    return clusters < tree->leaves ? tree->merges[tree->leaves - 1 - clusters].height : 0;
}

static Status draw_dendrogram(const PlotRequest *request, Figure *figure) {
    const Result *result = request->result;
    const HclustDetail *model = RESULT_DETAIL(result, HclustDetail);
    const size_t leaves = model->tree.leaves;
    const bool named =
        leaves <= MOST_NAMED_LEAVES && result->dataset == request->state->dataset->serial;
    PlotMerge *merges = ARENA_ARRAY(figure->arena, PlotMerge, leaves - 1);
    const char **names = named ? ARENA_ARRAY(figure->arena, const char *, leaves) : NULL;
    TRY(arena_check(figure->arena, &request->task->error));

    for (size_t index = 0; index + 1 < leaves; index++) {
        const Merge *merge = &model->tree.merges[index];
        merges[index] = (PlotMerge){merge->left, merge->right, merge->height};
    }
    for (size_t leaf = 0; names != NULL && leaf < leaves; leaf++) {
        names[leaf] = state_row_name(request->state, result->space.rows[leaf], figure->arena);
    }

    const PlotTree tree = {leaves, merges, scatter_clusters(request->state, result, figure->arena),
                           names};
    figure->title =
        arena_format(figure->arena, "%s: %s", result->name, linkage_words[model->options.linkage]);
    chart_dendrogram(figure, &tree, model->cut);
    return STATUS_OK;
}

static Status draw_heights(const PlotRequest *request, Figure *figure) {
    const HclustDetail *model = RESULT_DETAIL(request->result, HclustDetail);
    const size_t count = size_min(model->tree.leaves, HEIGHTS_REPORTED);
    const size_t clusters = result_clustering(request->result)->clusters;
    double counts[HEIGHTS_REPORTED];
    double heights[HEIGHTS_REPORTED];
    for (size_t index = 0; index < count; index++) {
        counts[index] = (double)index + 1;
        heights[index] = height_leaving(&model->tree, index + 1);
    }

    figure->title = "Last merges: a steep one joins unlike clusters";
    figure->x = (PlotAxis){.label = "clusters left", .whole = true};
    figure->y = (PlotAxis){.label = "height", .from_zero = true};
    chart_curve(figure, counts, heights, count, clusters <= count ? (double)clusters : (double)NAN,
                "cut");
    return STATUS_OK;
}

static const Legend dendrogram_legend = {
    .caption = "Dendrogram",
    .note = "The longer a branch, the more unlike the groups that it joins. The dashed line is the "
            "cut.",
};

static const Legend scatter_legend = {
    .caption = "The rows by cluster",
    .usual = true,
};

static const Legend heights_legend = {.caption = "Heights of the last merges"};

static const PlotKind plots[] = {
    {"dendrogram", draw_dendrogram, &dendrogram_legend},
    {"scatter", clustering_draw_scatter, &scatter_legend},
    {"heights", draw_heights, &heights_legend},
    CLUSTERING_JUDGING_PLOTS,
    {0},
};

/* A tree that serves again is copied, so that a run of cuts does not keep each earlier one alive.
 */
static Status find_tree(Call *call, const Space *space, HclustDetail *model) {
    const Result *previous = call_reusable(call, space);
    const HclustDetail *earlier = RESULT_DETAIL(previous, HclustDetail);
    const bool reused = earlier != NULL && earlier->options.linkage == model->options.linkage &&
                        earlier->options.metric == model->options.metric;
    report_value(call->report, value_truth("reused", reused));
    if (!reused) {
        return hclust_build(&space->sample.matrix, &model->options, call->arena, &model->tree,
                            call->task);
    }
    model->tree = earlier->tree;
    model->tree.merges =
        ARENA_COPY(call->arena, Merge, earlier->tree.merges, earlier->tree.leaves - 1);
    return arena_check(call->arena, call->error);
}

static Status cut_tree(Call *call, HclustDetail *model, Clustering *clustering) {
    const Dendrogram *tree = &model->tree;
    const size_t k = model->options.k;
    if (k > tree->distinct) {
        return FAIL(call->error,
                    "k=%zu asks for more clusters than the %s that %s distance tells apart. Try "
                    "k=%zu or fewer.",
                    k, text_count(call->arena, tree->distinct, "distinct row"),
                    call_text(call, "metric"), tree->distinct);
    }
    TRY(hclust_cut(tree, &model->options, call->arena, clustering, call->error));

    model->cut = k == 0   ? model->options.height
                 : k == 1 ? (double)NAN
                          : (height_leaving(tree, k) + height_leaving(tree, k - 1)) / 2;

    /* Heights shrink with the number of rows, so a refit on a sample keeps the count instead. */
    model->options.k = clustering->clusters;
    return STATUS_OK;
}

static void write_up(Call *call, const Space *space, const HclustOptions *options) {
    const bool ward = options->linkage == LINKAGE_WARD;
    const char *cut =
        call_has(call, "height")
            ? arena_format(call->arena, "at a height of %s", call_text(call, "height"))
            : arena_format(call->arena, "into %s", prose_count(call->arena, options->k, "cluster"));
    report_prose(call->report, PROSE_ANALYSIS,
                 "The rows were clustered hierarchically on %s by %s, and the tree was cut %s.",
                 prose_distances(call->arena, space, options->metric),
                 ward ? "Ward's (1963) method in its ward.D2 form (Murtagh & Legendre, 2014)"
                      : linkage_words[options->linkage],
                 cut);
    if (ward) {
        report_cite(
            call->report,
            "Ward, J. H., Jr. (1963). Hierarchical grouping to optimize an objective function. "
            "*Journal of the American Statistical Association, 58*(301), 236-244.");
        report_cite(call->report, "Murtagh, F., & Legendre, P. (2014). Ward's hierarchical "
                                  "agglomerative clustering method: Which algorithms implement "
                                  "Ward's criterion? *Journal of Classification, 31*(3), 274-295.");
    }
}

/* Rounded inwards, with the digits that it takes for both ends to give the clusters when typed. */
static void report_range(Report *report, const Dendrogram *tree, size_t k, const char *linkage) {
    const double lowest = height_leaving(tree, k);
    const double highest = dendrogram_highest_cut_below(height_leaving(tree, k - 1));
    int digits = BOUND_USUAL_DIGITS;
    while (digits < BOUND_MOST_DIGITS &&
           number_round_up(lowest, digits) >= number_round_down(highest, digits)) {
        digits++;
    }
    report_say(report, "By %s, any cut between heights %s and %s gives these clusters.", linkage,
               number_exact(number_round_up(lowest, digits)).text,
               number_exact(number_round_down(highest, digits)).text);
}

static void report_tree(Call *call, const HclustDetail *model, const Clustering *clustering) {
    Report *report = call->report;
    const Dendrogram *tree = &model->tree;
    const size_t k = clustering->clusters;
    const size_t count = size_min(tree->leaves - 1, HEIGHTS_REPORTED);
    double heights[HEIGHTS_REPORTED];

    Grid *grid = report_grid(report, "heights", "The last merges");
    grid_column(grid, "clusters", GRID_COUNT, 0);
    grid_column(grid, "height", GRID_BRIEF, 0);
    grid_hide(grid);
    for (size_t index = 0; index < count; index++) {
        heights[index] = height_leaving(tree, index + 1);
        grid_number(grid, (double)index + 1);
        grid_number(grid, heights[index]);
    }
    report_numbers(report, "heights", heights, count);
    report_number(report, "k", (double)k);
    report_number(report, "height", isnan(model->cut) ? height_leaving(tree, 1) : model->cut);
    report_text(report, "linkage",
                model->options.linkage == LINKAGE_WARD ? "ward.D2" : call_text(call, "linkage"));

    const char *linkage = linkage_words[model->options.linkage];
    if (k == 1) {
        report_say(report, "By %s, the last merge is at height %s.", linkage,
                   number_exact(number_round_up(height_leaving(tree, 1), BOUND_USUAL_DIGITS)).text);
    } else if (dendrogram_ties(height_leaving(tree, k), height_leaving(tree, k - 1))) {
        report_say(report, "By %s, the cut is at height %s.", linkage,
                   number_brief(height_leaving(tree, k)).text);
        report_warn(report,
                    "The cut falls between merges that tie in height, so these %zu clusters are "
                    "one of several equally good answers. Try another k.",
                    k);
    } else {
        report_range(report, tree, k, linkage);
    }

    /* Single linkage gives the same clusters at a height however its ties are broken. */
    if (model->options.linkage != LINKAGE_SINGLE) {
        distances_warn_of_ties(call, tree, dendrogram_tied_share(tree));
    }
    if (k > 1 && model->options.linkage != LINKAGE_WARD &&
        clustering->sizes[1] * 100 > tree->leaves * 95) {
        report_aside(report,
                     "One cluster holds nearly every row, so this cut only splits off "
                     "stragglers. linkage=%s gives more even sizes.",
                     hclust_allows_ward(model->options.metric) ? "ward" : "complete");
    }
}

static Status run(Call *call) {
    Space space;
    Clusterer clusterer;
    TRY(call_space(call, &space));
    TRY(make_clusterer(call, &space, &clusterer));
    HclustDetail *model = ARENA_NEW(call->arena, HclustDetail);
    TRY(arena_check(call->arena, call->error));

    Clustering clustering;
    model->options = *(const HclustOptions *)clusterer.options;
    TRY(find_tree(call, &space, model));
    TRY(cut_tree(call, model, &clustering));

    Result *result;
    write_up(call, &space, &model->options);
    TRY(clustering_keep(call, &space, clustering, hclust_clusterer(&model->options), &result));
    RESULT_KEEP(result, HclustDetail, model);
    result->plots = plots;
    TRY(distances_keep_model(result, NULL, NULL, call->error));

    report_tree(call, model, &clustering);
    clustering_report_sizes(call, &clustering, NULL, 0);
    return STATUS_OK;
}

const Command command_hclust = {
    .name = "hclust",
    .menu = MENU_CLUSTER,
    .question = QUESTION_PARTITION,
    .topic = {.heading = "Hierarchical clustering", .method = "hierarchical"},
    .summary = "A tree of merges, cut into clusters",
    .help = "Starts with each row alone and keeps merging the two nearest clusters. The dendrogram "
            "shows every merge; cut it into k clusters, or at a height. A new cut reuses the tree. "
            "Ward's linkage finds round clusters of like size, and single linkage follows chains.",
    .example = "hclust k=3",
    .quicker = "kmeans, or pca, then on=pca",
    .keys = "sizes, heights, clusters, k, height, linkage, reused",
    .options =
        (const Option[]){
            {"k", OPTION_INTEGER, "How many clusters to cut the tree into", "2", .least = 1,
             .most = LIMIT_CLUSTERS, .excludes = "height"},
            {"height", OPTION_NUMBER, "Cut at this height instead", .excludes = "k"},
            {"linkage", OPTION_CHOICE,
             "How two clusters are compared; unless typed, average under gower and jaccard", "ward",
             .choices = CHOICES("ward", "average", "complete", "single")},
            OPTION_METRIC,
            OPTION_ON,
            OPTION_COLORS,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_METRIC,
    .run = run,
    .model = &nearest_neighbour_model_type,
    .clusterer = make_clusterer,
};
