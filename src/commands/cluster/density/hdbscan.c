#include "learn/cluster/hdbscan.h"

#include "../distances.h"
#include "base/limits.h"
#include "base/text.h"
#include "commands/graphs.h"
#include "commands/scatter.h"
#include "condensed.h"
#include "writeup/prose.h"

typedef struct HdbscanDetail {
    HdbscanOptions options;
    Reachability reachability;
    Hdbscan fit;
} HdbscanDetail;

static Status make_clusterer(Call *call, const Space *space, Clusterer *clusterer) {
    const char *source = call_has(call, "min_samples") ? "min_samples" : "min_cluster_size";
    HdbscanOptions options = {
        .min_cluster_size = call_size(call, "min_cluster_size"),
        .min_samples = call_size(call, source),
        .selection = (HdbscanSelection)call_choice(call, "cluster_selection_method"),
        .exact = graphs_want_exact(call),
    };
    if (options.min_samples > space->sample.matrix.rows) {
        return FAIL(call->error, "%s=%zu is more than the %s in use. Lower it.", source,
                    options.min_samples, text_count(call->arena, space->sample.matrix.rows, "row"));
    }
    TRY(call_metric(call, space, &options.metric));
    const HdbscanOptions *kept = ARENA_COPY(call->arena, HdbscanOptions, &options, 1);
    TRY(arena_check(call->arena, call->error));
    *clusterer = hdbscan_clusterer(kept);
    return STATUS_OK;
}

static Status draw_condensed(const PlotRequest *request, Figure *figure) {
    const HdbscanDetail *model = RESULT_DETAIL(request->result, HdbscanDetail);
    const PlotGroups groups = scatter_clusters(request->state, request->result, figure->arena);
    return condensed_draw(&model->fit, &groups, figure, &request->task->error);
}

static const Legend condensed_legend = {
    .caption = "Condensed tree",
    .note = "Branches narrow as they lose rows.",
    .usual = true,
};

static const PlotKind plots[] = {
    {"scatter", clustering_draw_scatter},
    {"condensed", draw_condensed, &condensed_legend},
    CLUSTERING_JUDGING_PLOTS,
    {0},
};

static Status find_tree(Call *call, const Space *space, HdbscanDetail *model) {
    const Result *previous = call_reusable(call, space);
    const HdbscanDetail *earlier = RESULT_DETAIL(previous, HdbscanDetail);
    const bool reused = earlier != NULL && earlier->options.metric == model->options.metric &&
                        earlier->options.min_samples == model->options.min_samples &&
                        earlier->options.exact == model->options.exact;
    report_value(call->report, value_truth("reused", reused));
    if (!reused) {
        return hdbscan_reach(&space->sample.matrix, &model->options, call->arena,
                             &model->reachability, call->task);
    }

    Reachability *copy = &model->reachability;
    *copy = earlier->reachability;
    copy->tree.merges =
        ARENA_COPY(call->arena, Merge, copy->tree.merges, space->sample.matrix.rows - 1);
    return arena_check(call->arena, call->error);
}

static void write_up(Call *call, const Space *space, const HdbscanOptions *options) {
    report_prose(call->report, PROSE_ANALYSIS,
                 "The rows were clustered by HDBSCAN (Campello et al., 2013) on %s, with a minimum "
                 "cluster size of %zu and density measured over %s, the row itself included. "
                 "Clusters were chosen %s.",
                 prose_distances(call->arena, space, options->metric), options->min_cluster_size,
                 prose_count(call->arena, options->min_samples, "row"),
                 options->selection == HDBSCAN_LEAVES ? "as the leaves of the condensed tree"
                                                      : "by excess of mass");
    report_cite(call->report,
                "Campello, R. J. G. B., Moulavi, D., & Sander, J. (2013). Density-based clustering "
                "based on hierarchical density estimates. In *Advances in Knowledge Discovery and "
                "Data Mining* (pp. 160-172). Springer.");
}

static Status report_fit(Call *call, const Result *result, const HdbscanDetail *model) {
    SCRATCH(scratch);
    const Clustering *clustering = &model->fit.clustering;
    const Dendrogram *tree = &model->reachability.tree;
    double *means = ARENA_ARRAY(scratch, double, clustering->clusters + 1);
    TRY(arena_check(scratch, call->error));

    for (size_t row = 0; row < tree->leaves; row++) {
        const int32_t label = clustering->labels[row];
        means[label] += model->fit.strengths[row] / (double)clustering->sizes[label];
    }
    report_numbers(call->report, "strengths", means + 1, clustering->clusters);

    if (clustering->clusters == 0) {
        report_warn(call->report,
                    "Every row is noise: at no density do the rows part into two groups of %zu or "
                    "more, so they may be one population. Lower min_cluster_size or min_samples to "
                    "look for smaller groups.",
                    model->options.min_cluster_size);
    } else {
        report_say(call->report, "%s.strength says how firmly each row belongs, from 0 to 1.",
                   result->name);
    }
    graphs_write_up_search(call->report, model->reachability.approximate);
    distances_warn_of_repeats(call, &result->space, clustering, tree->distinct);
    distances_warn_of_ties(call, tree, model->reachability.tied_share);
    clustering_report_sizes(call, clustering, &(SizeColumn){"strength", GRID_FIXED, 2, means + 1},
                            1);
    return STATUS_OK;
}

static Status run(Call *call) {
    Space space;
    Clusterer clusterer;
    TRY(call_space(call, &space));
    TRY(make_clusterer(call, &space, &clusterer));
    HdbscanDetail *model = ARENA_NEW(call->arena, HdbscanDetail);
    TRY(arena_check(call->arena, call->error));

    model->options = *(const HdbscanOptions *)clusterer.options;
    call_settle_number(call, "min_samples", (double)model->options.min_samples);
    TRY(find_tree(call, &space, model));
    TRY(hdbscan_select(&model->reachability.tree, &model->options, call->arena, &model->fit,
                       call->error));

    Result *result;
    write_up(call, &space, &model->options);
    TRY(clustering_keep(call, &space, model->fit.clustering, clusterer, &result));
    RESULT_KEEP(result, HdbscanDetail, model);
    result->plots = plots;
    result_add_column(result, "strength", model->fit.strengths, 1);
    TRY(distances_keep_model(result, NULL, model->fit.reaches + 1, call->error));
    return report_fit(call, result, model);
}

const Command command_hdbscan = {
    .name = "hdbscan",
    .menu = MENU_CLUSTER,
    .question = QUESTION_SHAPES,
    .topic = {.heading = "HDBSCAN", .method = "HDBSCAN"},
    .summary = "Clusters of differing density, and noise",
    .help = "Follows DBSCAN's clusters through every eps, and keeps those that last longest. It "
            "decides the number of clusters itself and leaves the other rows as noise. "
            "NAME.strength says how firmly each row belongs, and 'plot condensed' shows the tree.",
    .example = "hdbscan min_cluster_size=15",
    .quicker = "pca, then on=pca",
    .keys = "clusters, noise, sizes, strengths, reused, approximate_neighbors",
    .options =
        (const Option[]){
            {"min_cluster_size", OPTION_INTEGER, "The fewest rows that make a cluster", "5",
             .least = 2, .most = LIMIT_ROWS},
            {"min_samples", OPTION_INTEGER,
             "Rows that density is measured over; by default min_cluster_size", .least = 1,
             .most = LIMIT_ROWS},
            {"cluster_selection_method", OPTION_CHOICE,
             "Keep the longest-lasting clusters, or the smallest", "eom",
             .choices = CHOICES("eom", "leaf"), .folded = true},
            OPTION_METRIC,
            OPTION_EXACT,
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
